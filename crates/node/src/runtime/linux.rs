//! Mapping memory on Linux and Android. glibc, musl and bionic all have these signatures.

use core::ffi::c_void;

pub const MAP_FAILED: *mut c_void = core::ptr::without_provenance_mut(usize::MAX);

unsafe extern "C" {
    /// On 32 bits the libraries differ in the width of `mmap`'s offset, and agree on `mmap64`'s.
    #[cfg_attr(target_pointer_width = "32", link_name = "mmap64")]
    pub fn mmap(
        at: *mut c_void,
        size: usize,
        protection: i32,
        flags: i32,
        file: i32,
        offset: i64,
    ) -> *mut c_void;
    pub fn madvise(block: *mut c_void, size: usize, advice: i32) -> i32;
    pub fn munmap(block: *mut c_void, size: usize) -> i32;
}
