//! The allocator of the KDF module.
