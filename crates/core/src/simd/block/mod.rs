//! Vectors of 16-byte blocks, for AES and AEGIS.
