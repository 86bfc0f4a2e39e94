//! The exports of a WebAssembly module: a frame, and a function that performs the call in it.

#![cfg(target_arch = "wasm32")]
#![no_std]

#[cfg(feature = "kdf")]
mod heap;

use core::mem::MaybeUninit;
use fleetcipher_core::frame::Frame;

#[repr(align(64))]
struct Aligned(MaybeUninit<Frame>);

static mut FRAME: Aligned = Aligned(MaybeUninit::zeroed());

unsafe extern "C" {
    /// The ends of the stack, from the linker. `scripts/build/` gives each family a small one.
    static mut __stack_low: u8;
    static mut __stack_high: u8;
}

/// The address of the frame.
#[unsafe(no_mangle)]
pub extern "C" fn frame() -> *mut Frame {
    // SAFETY: this takes an address and reads nothing.
    unsafe { (&raw mut FRAME.0).cast() }
}

/// Performs the call in the frame, then wipes the stack that it used.
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    perform();
    let (low, high) = (&raw mut __stack_low, &raw mut __stack_high);
    // SAFETY: `perform` has returned and this function keeps nothing on the stack, so none of it
    // is in use. Its lowest address may be 0, which Rust must not write to, so start past that.
    unsafe { low.wrapping_add(1).write_bytes(0, high.addr() - low.addr() - 1) };
}

#[inline(never)]
fn perform() {
    // SAFETY: the module has one thread and no imports, so nothing else can reach the frame.
    fleetcipher_core::run(unsafe { &mut *frame() }, None);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
