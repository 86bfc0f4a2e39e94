//! Leaves nothing of a call on the native stack or in registers. The addon enters the core here.
//!
//! The work is done in a function of its own. Once that has returned, the registers that it had to
//! preserve are the caller's again, and `scrub` zeroes the others and the stack where its frames
//! were. [`depth`] says how far down that is.
#![allow(unsafe_code)]

pub(crate) mod depth;
#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests;

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm.rs")]
#[cfg_attr(any(target_arch = "arm", target_arch = "x86"), path = "bits32.rs")]
#[cfg_attr(
    not(any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "arm",
        target_arch = "x86"
    )),
    path = "other.rs"
)]
mod processor;

use crate::frame::Frame;
use crate::memory::Data;

/// [`crate::run`], which scrubs only as deep as this frame's algorithm goes.
#[inline(always)]
pub fn run(frame: &mut Frame, external: Option<Data>) {
    let bytes = depth::of_call(&frame.header, external.as_ref().map(Data::len));
    processor::scrubbed(bytes, || enter_call(frame, external));
}

/// Does any work with the core. Its result must be no secret.
#[inline(always)]
pub fn after<R>(work: impl FnOnce() -> R) -> R {
    processor::scrubbed(depth::DEEPEST, || enter_any(work))
}

/// Copies secrets, of which `memcpy` would leave the last in its registers.
///
/// # Safety
///
/// As `copy_nonoverlapping`, but the pointers of an empty range may be null.
pub unsafe fn copy(from: *const u8, to: *mut u8, len: usize) {
    if len > 0 {
        // SAFETY: the caller's promise.
        processor::scrubbed(depth::COPY, || unsafe { enter_copy(from, to, len) });
    }
}

// `scripts/build/stack.js` measures from these three, and finds them by name.

#[inline(never)]
fn enter_call(frame: &mut Frame, external: Option<Data>) {
    crate::run(frame, external);
}

#[inline(never)]
fn enter_any<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(never)]
unsafe fn enter_copy(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { from.copy_to_nonoverlapping(to, len) };
}
