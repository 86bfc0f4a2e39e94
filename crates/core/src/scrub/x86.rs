//! Scrubbing on x86-64.

use crate::cpu::feature::{AVX2, AVX512};
use core::arch::{asm, naked_asm};

/// Calls `enter`, which must do all its work in one call that is never inlined.
#[inline(always)]
pub fn scrubbed<R>(stack_bytes: usize, enter: impl FnOnce() -> R) -> R {
    let result = enter();
    // All the processor's features count, since `memcpy` and the hashes heed no call's level.
    // SAFETY: they are those that detection found.
    unsafe { scrub(stack_bytes, crate::simd::features()) };
    // SAFETY: it is empty. It prevents a tail call, which would start higher up than `enter` did.
    unsafe { asm!("", options(nostack, preserves_flags)) };
    result
}

/// Zeroes every register that System V lets a function change, and at least `stack_bytes` below its
/// return address. On Windows the compiler saves the caller's `rsi`, `rdi` and `xmm6` to `xmm15`.
///
/// # Safety
///
/// The processor must have `features`.
#[unsafe(naked)]
pub unsafe extern "sysv64" fn scrub(stack_bytes: usize, features: u32) {
    naked_asm!(
        // Registers come first, or a signal could save them to stack that is already zeroed.
        "test esi, {AVX512}",
        "jz 2f",
        ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
        "vpxord xmm\\n, xmm\\n, xmm\\n",
        ".endr",
        ".irp n, 0,1,2,3,4,5,6,7",
        "kxorw k\\n, k\\n, k\\n",
        ".endr",
        "2:",
        "test esi, {AVX2}",
        "jz 3f",
        "vzeroupper",
        "3:",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
        "xorps xmm\\n, xmm\\n",
        ".endr",
        ".irp name, ecx,edx,r8d,r9d,r10d,r11d",
        "xor \\name, \\name",
        ".endr",
        // Down to a cache line, and then to `rdi` by whole lines. The stack pointer leads, and no
        // page is skipped, so the stack grows as it would for a frame.
        "mov rax, rsp",
        "neg rdi",
        "add rdi, rsp",
        ".rept 8",
        "push rcx",
        ".endr",
        "add rsp, 63",
        "and rsp, -64",
        "test esi, {AVX2}",
        "jz 5f",
        ".p2align 4",
        "4:",
        "sub rsp, 128",
        ".irp at, 96,64,32,0",
        "vmovaps [rsp + \\at], ymm0",
        ".endr",
        "cmp rsp, rdi",
        "ja 4b",
        "mov rsp, rax",
        "ret",
        "5:",
        "sub rsp, 64",
        ".irp at, 48,32,16,0",
        "movaps [rsp + \\at], xmm0",
        ".endr",
        "cmp rsp, rdi",
        "ja 5b",
        "mov rsp, rax",
        "ret",
        AVX2 = const AVX2,
        AVX512 = const AVX512,
    )
}
