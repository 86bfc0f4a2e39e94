//! The generators of systems other than Linux, none of which needs a state from us. Each `fill` is
//! unsafe because it writes `length` bytes from `start`.

use crate::napi::Env;
use core::ffi::c_void;
use core::ptr::null_mut;

pub unsafe fn new_state(_env: Env) -> *mut c_void {
    null_mut()
}

/// The C library seeds `arc4random_buf` from the kernel, again after a fork, and it cannot fail.
/// `getentropy` is private on iOS, and Android has it only from version 9.
#[cfg(any(target_os = "android", target_os = "ios"))]
pub unsafe fn fill(_state: *mut c_void, start: *mut u8, length: usize) -> bool {
    unsafe extern "C" {
        fn arc4random_buf(start: *mut c_void, length: usize);
    }
    // Hermes has no generator, so here keys come this way too, and the library's stack is scrubbed.
    // SAFETY: the caller's promise.
    fleetcipher_core::scrub::after(|| unsafe { arc4random_buf(start.cast(), length) });
    true
}

#[cfg(target_os = "macos")]
pub unsafe fn fill(_state: *mut c_void, start: *mut u8, length: usize) -> bool {
    unsafe extern "C" {
        fn getentropy(start: *mut c_void, length: usize) -> i32;
    }
    // SAFETY: the caller's promise.
    unsafe { getentropy(start.cast(), length) == 0 }
}

#[cfg(windows)]
pub unsafe fn fill(_state: *mut c_void, start: *mut u8, length: usize) -> bool {
    const BCRYPT_USE_SYSTEM_PREFERRED_RNG: u32 = 2;
    #[link(name = "bcrypt", kind = "raw-dylib")]
    unsafe extern "system" {
        fn BCryptGenRandom(algorithm: *mut u8, start: *mut u8, length: u32, flags: u32) -> i32;
    }
    let flags = BCRYPT_USE_SYSTEM_PREFERRED_RNG;
    // SAFETY: the caller's promise. This flag takes no algorithm.
    unsafe { BCryptGenRandom(null_mut(), start, length as u32, flags) == 0 }
}

/// An addon that is built from source elsewhere leaves random bytes to the host.
#[cfg(not(any(target_os = "android", target_os = "ios", target_os = "macos", windows)))]
pub unsafe fn fill(_state: *mut c_void, _start: *mut u8, _length: usize) -> bool {
    false
}
