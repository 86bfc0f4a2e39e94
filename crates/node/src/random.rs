//! Nonces from the operating system. Each is asked for at the call, so the process holds no pool or
//! seed that a fork or a snapshot could duplicate.
//!
//! `runWithNonce(frame)` is `run(frame)` under a random nonce of the header's length, which it
//! leaves in the frame. If the system gives none, it does nothing and returns `false`.

use crate::napi::*;
use crate::{arguments, export_function, refuse};
use core::ptr::null_mut;
use fleetcipher_core::frame::Frame;
use fleetcipher_core::scrub;

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(env: Env, exports: Value) {
    // SAFETY: the handles are the host's.
    unsafe { export_function(env, exports, c"runWithNonce", run_with_nonce, null_mut()) };
}

unsafe extern "C" fn run_with_nonce(env: Env, info: CallbackInfo) -> Value {
    let mut result = null_mut();
    // SAFETY: the handles are this call's. The region has the size and the alignment of a frame,
    // and no JavaScript runs while it is borrowed.
    unsafe {
        let has_run = arguments::arguments(env, info)
            .and_then(|([frame], _, _)| arguments::frame(env, frame))
            .and_then(|region| serve(&mut *region.start.cast()));
        match has_run {
            Some(has_run) => _ = napi_get_boolean(env, has_run, &mut result),
            None => refuse(env),
        }
    }
    result
}

fn serve(frame: &mut Frame) -> Option<bool> {
    let mut nonce = [0; _];
    if !fill(nonce.get_mut(..frame.header.nonce_length as usize)?) {
        return Some(false);
    }
    frame.nonce = nonce;
    scrub::run(frame, None);
    frame.nonce = nonce;
    Some(true)
}

/// The system call `getrandom` itself, since glibc has had a function for it only since 2.25. It
/// waits until the kernel's generator is seeded. An old kernel or a sandbox may refuse it.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn fill(bytes: &mut [u8]) -> bool {
    let (start, length, no_flags) = (bytes.as_mut_ptr(), bytes.len(), 0usize);
    let written: usize;
    // SAFETY: the kernel writes at most `length` bytes from `start`, and changes only the registers
    // that are named.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        core::arch::asm!(
            "syscall", inlateout("rax") 318usize => written,
            in("rdi") start, in("rsi") length, in("rdx") no_flags,
            lateout("rcx") _, lateout("r11") _, options(nostack),
        );
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!(
            "svc 0", in("x8") 278usize,
            inlateout("x0") start => written, in("x1") length, in("x2") no_flags,
            options(nostack),
        );
    }
    written == length
}

#[cfg(target_os = "macos")]
fn fill(bytes: &mut [u8]) -> bool {
    unsafe extern "C" {
        fn getentropy(start: *mut core::ffi::c_void, length: usize) -> i32;
    }
    // SAFETY: it writes that many bytes from there, or fails.
    unsafe { getentropy(bytes.as_mut_ptr().cast(), bytes.len()) == 0 }
}

#[cfg(windows)]
fn fill(bytes: &mut [u8]) -> bool {
    const BCRYPT_USE_SYSTEM_PREFERRED_RNG: u32 = 2;
    #[link(name = "bcrypt", kind = "raw-dylib")]
    unsafe extern "system" {
        fn BCryptGenRandom(algorithm: *mut u8, start: *mut u8, length: u32, flags: u32) -> i32;
    }
    let (start, length) = (bytes.as_mut_ptr(), bytes.len() as u32);
    // SAFETY: it writes that many bytes from there, or fails. This flag takes no algorithm.
    unsafe { BCryptGenRandom(null_mut(), start, length, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0 }
}

/// An addon that is built from source elsewhere leaves nonces to the host.
#[cfg(not(any(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    target_os = "macos",
    windows
)))]
fn fill(_bytes: &mut [u8]) -> bool {
    false
}
