//! The exports of a WebAssembly module: those of [`frame`] for a family of ciphers or hashes, and
//! those of [`kdf`] for the password KDFs.

#![cfg(target_arch = "wasm32")]
#![no_std]

#[cfg(any(
    feature = "chacha",
    feature = "salsa",
    feature = "poly1305",
    feature = "aes",
    feature = "aegis",
    feature = "hash",
    feature = "many",
    feature = "text"
))]
mod frame;
#[cfg(any(feature = "kdf", feature = "bcrypt"))]
mod kdf;

unsafe extern "C" {
    /// The ends of the stack, from the linker. `scripts/build/` gives each family a small one.
    static mut __stack_low: u8;
    static mut __stack_high: u8;
}

/// # Safety
///
/// None of the stack may be in use: the caller is an export that keeps nothing on it.
#[inline(always)]
unsafe fn wipe_stack() {
    let (low, high) = (&raw mut __stack_low, &raw mut __stack_high);
    // SAFETY: the caller's promise. The lowest address may be 0, which Rust must not write to, so
    // start past that.
    unsafe { low.wrapping_add(1).write_bytes(0, high.addr() - low.addr() - 1) };
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
