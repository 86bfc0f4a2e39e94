//! The allocator of the addon.
