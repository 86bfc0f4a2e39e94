//! A frame, and a function that performs the call in it.

use core::mem::MaybeUninit;
use fleetcipher_core::frame::Frame;

#[repr(align(64))]
struct Aligned(MaybeUninit<Frame>);

static mut FRAME: Aligned = Aligned(MaybeUninit::zeroed());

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
    // SAFETY: `perform` has returned, and this function keeps nothing on the stack.
    unsafe { crate::wipe_stack() };
}

#[inline(never)]
fn perform() {
    // SAFETY: the module has one thread and no imports, so nothing else can reach the frame.
    fleetcipher_core::run(unsafe { &mut *frame() }, None);
}
