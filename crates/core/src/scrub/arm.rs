//! Scrubbing on 64-bit Arm, and its flag for data-independent timing.

use crate::cpu::feature;
use core::arch::{asm, naked_asm};

/// Calls `enter`, which must do all its work in one call that is never inlined.
///
/// Arm promises that an instruction's time is independent of its data only while the DIT flag is
/// set. The flag is the thread's, so it is put back afterwards.
#[inline(always)]
pub fn scrubbed<R>(stack_bytes: usize, enter: impl FnOnce() -> R) -> R {
    let before = Dit::read();
    if let Some(dit) = before {
        dit.enabled().write();
        // Apple asks for a speculation barrier here, so that no later instruction runs ahead of the
        // flag. These two are one on every processor, whereas `sb` is optional.
        // SAFETY: they only wait.
        unsafe { asm!("dsb nsh", "isb", options(nostack, preserves_flags)) };
    }
    let result = enter();
    scrub(stack_bytes);
    // SAFETY: it is empty. It prevents a tail call, which would start higher up than `enter` did.
    unsafe { asm!("", options(nostack, preserves_flags)) };
    if let Some(dit) = before {
        dit.write();
    }
    result
}

/// A value of the DIT register, which proves that the processor has one. The assembly names it by
/// its encoding, which needs no target feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dit(u64);

impl Dit {
    #[inline(always)]
    pub fn read() -> Option<Self> {
        (crate::simd::features() & feature::DIT != 0).then(|| {
            let value;
            // SAFETY: detection found the register.
            unsafe { asm!("mrs {}, s3_3_c4_c2_5", out(reg) value, options(nostack)) };
            Self(value)
        })
    }

    #[inline(always)]
    pub fn enabled(self) -> Self {
        Self(self.0 | 1 << 24)
    }

    #[inline(always)]
    pub fn write(self) {
        // SAFETY: `self` proves that the register is there, and it changes nothing but timing.
        unsafe { asm!("msr s3_3_c4_c2_5, {}", in(reg) self.0, options(nostack)) };
    }
}

/// Zeroes every register that a function may change, and at least `stack_bytes` of stack.
// SAFETY: it keeps the calling convention, and writes only to stack that it has claimed.
#[unsafe(naked)]
pub extern "C" fn scrub(stack_bytes: usize) {
    naked_asm!(
        // Registers come first, or a signal could save them to stack that is already zeroed.
        ".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
        "movi v\\n\\().16b, #0",
        ".endr",
        // The low halves of these are the caller's. Writing one zeroes the rest of its register.
        ".irp n, 8,9,10,11,12,13,14,15",
        "fmov d\\n, d\\n",
        ".endr",
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17",
        "mov x\\n, #0",
        ".endr",
        // Other systems reserve this one.
        ".if {IS_LINUX}",
        "mov x18, #0",
        ".endif",
        "mov x1, sp",
        "2:",
        "stp q0, q0, [sp, #-64]!",
        "stp q0, q0, [sp, #32]",
        "subs x0, x0, #64",
        "b.gt 2b",
        "mov sp, x1",
        "ret",
        IS_LINUX = const cfg!(target_os = "linux") as u8,
    )
}
