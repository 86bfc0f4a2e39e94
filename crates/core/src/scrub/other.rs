//! For an addon that is built from source on another processor: the stack, but no registers.

use super::depth::DEEPEST;

#[inline(always)]
pub fn scrubbed<R>(_stack_bytes: usize, enter: impl FnOnce() -> R) -> R {
    let result = enter();
    scrub();
    result
}

#[inline(never)]
fn scrub() {
    core::hint::black_box(&mut [0u8; DEEPEST]);
}
