//! Scrubbing on 32-bit Arm and x86, where only the portable kernels run.

use core::arch::{asm, naked_asm};

/// Calls `enter`, which must do all its work in one call that is never inlined.
#[inline(always)]
pub fn scrubbed<R>(stack_bytes: usize, enter: impl FnOnce() -> R) -> R {
    let result = enter();
    scrub(stack_bytes);
    // SAFETY: it is empty. It prevents a tail call, which would start higher up than `enter` did.
    unsafe { asm!("", options(nostack, preserves_flags)) };
    result
}

/// Zeroes every register that our code may change, and at least `stack_bytes` of stack. The code is
/// compiled for VFPv3-D16, which has no `d16` to `d31`.
// SAFETY: it keeps the calling convention, and writes only to stack that it has claimed.
#[cfg(target_arch = "arm")]
#[unsafe(naked)]
pub extern "C" fn scrub(stack_bytes: usize) {
    naked_asm!(
        ".fpu vfpv3-d16",
        // Registers come first, or a signal could save them to stack that is already zeroed.
        "mov r1, #0",
        "mov r2, #0",
        "mov r3, #0",
        ".irp n, 0,1,2,3,4,5,6,7",
        "vmov d\\n, r1, r2",
        ".endr",
        "mov r12, sp",
        "2:",
        "vpush {{d0-d7}}",
        "subs r0, r0, #64",
        "bgt 2b",
        "mov sp, r12",
        "bx lr",
    )
}

/// Zeroes every register that our code may change, and at least `stack_bytes` of stack.
// SAFETY: it keeps the calling convention, and writes only to stack that it has claimed.
#[cfg(target_arch = "x86")]
#[unsafe(naked)]
pub extern "fastcall" fn scrub(stack_bytes: usize) {
    naked_asm!(
        // Registers come first, or a signal could save them to stack that is already zeroed.
        ".irp n, 0,1,2,3,4,5,6,7",
        "xorps xmm\\n, xmm\\n",
        ".endr",
        "xor edx, edx",
        "mov eax, esp",
        "2:",
        "sub esp, 64",
        ".irp at, 48,32,16,0",
        "movups [esp + \\at], xmm0",
        ".endr",
        "sub ecx, 64",
        "jg 2b",
        "mov esp, eax",
        "ret",
    )
}
