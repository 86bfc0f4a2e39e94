//! Each test marks the registers and the stack, calls `scrub`, and looks for what is left.

use super::processor::scrub;
use core::arch::asm;

const MARK: u64 = 0xa5a5_a5a5_a5a5_a5a5;
const SCRUBBED_BYTES: usize = 3072;

#[repr(C, align(64))]
struct Dump {
    registers: [u64; 512],
    /// The stack under the call, from the lowest address.
    stack: [u64; 512],
}

/// How many marks `function` leaves in registers and in the stack that it is to scrub.
fn marks_after(function: *const ()) -> [usize; 2] {
    let mut dump = Dump { registers: [0; _], stack: [0; _] };
    mark_call_and_dump(function, &mut dump);
    assert_eq!(dump.stack[0], MARK, "it went far deeper than it was asked to");
    let count = |words: &[u64]| words.iter().filter(|&&word| word == MARK).count();
    [count(&dump.registers), count(&dump.stack[512 - SCRUBBED_BYTES / 8..])]
}

#[test]
fn no_mark_is_left() {
    assert_eq!(marks_after(scrub as _), [0, 0]);
}

#[test]
fn control_a_function_that_does_nothing_leaves_them() {
    extern "C" fn nothing() {}
    let [registers, stack] = marks_after(nothing as _);
    assert!(registers >= 2 * 16 + 6 && stack >= SCRUBBED_BYTES / 8 - 4, "{registers}, {stack}");
}

#[cfg(target_arch = "x86_64")]
fn mark_call_and_dump(function: *const (), dump: &mut Dump) {
    use crate::cpu::feature::{AVX2, AVX512};
    // SAFETY: each instruction runs only if its feature was detected. The code writes to the dump,
    // to free stack, and to registers that a call may change.
    unsafe {
        asm!(
            "lea rdi, [rsp - 4096]", "mov ecx, 512", "rep stosq",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "movups xmm\\n, [rsp - 64]", ".endr",
            "test r14d, {AVX2}", "jz 2f",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "vmovups ymm\\n, [rsp - 64]", ".endr",
            "test r14d, {AVX512}", "jz 2f",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "vmovups zmm\\n, [rsp - 64]", ".endr",
            ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31", "vmovaps zmm\\n, zmm0", ".endr",
            ".irp n, 0,1,2,3,4,5,6,7", "kmovq k\\n, rax", ".endr",
            "2:",
            ".irp name, rcx,rdx,r8,r9,r10,r11", "mov \\name, rax", ".endr",
            "mov edi, {BYTES}", "mov esi, r14d", "call r12",
            ".irp name, rax,rcx,rdx,r8,r9,r10,r11", "mov [r13 + 4088], \\name", "sub r13, 8", ".endr",
            "add r13, 56",
            "fxsave [r13]",
            "test r14d, {AVX2}", "jz 3f",
            // The vector and mask registers of SSE, AVX and AVX-512.
            "mov eax, 0xe6", "xor edx, edx", "xsave [r13]", "vzeroupper",
            "3:",
            "lea rsi, [rsp - 4096]", "lea rdi, [r13 + 4096]", "mov ecx, 512", "rep movsq",
            AVX2 = const AVX2, AVX512 = const AVX512, BYTES = const SCRUBBED_BYTES,
            in("rax") MARK, in("r12") function, in("r13") dump, in("r14") crate::simd::features(),
            clobber_abi("sysv64"),
        );
    }
}

#[cfg(target_arch = "aarch64")]
fn mark_call_and_dump(function: *const (), dump: &mut Dump) {
    // SAFETY: the code writes to the dump, to free stack, and to registers that it names or that a
    // call may change.
    unsafe {
        asm!(
            "mov x2, sp", "sub x3, x2, #4096",
            "2:", "str x1, [x3], #8", "cmp x3, x2", "b.lo 2b",
            ".irp n, 0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            "dup v\\n\\().2d, x1",
            ".endr",
            ".irp n, 8,9,10,11,12,13,14,15", "fmov d\\n, x20", "mov v\\n\\().d[1], x1", ".endr",
            ".irp n, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17", "mov x\\n, x1", ".endr",
            "mov x0, #{BYTES}", "blr x20",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "str q\\n, [x21, #16 * \\n]", ".endr",
            ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31", "str q\\n, [x21, #16 * \\n]", ".endr",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17", "str x\\n, [x21, #512 + 8 * \\n]", ".endr",
            "mov x2, sp", "sub x3, x2, #4096", "add x4, x21, #4096",
            "3:", "ldr x1, [x3], #8", "str x1, [x4], #8", "cmp x3, x2", "b.lo 3b",
            BYTES = const SCRUBBED_BYTES,
            in("x1") MARK, in("x20") function, in("x21") &raw mut *dump,
            clobber_abi("C"),
        );
    }
    let preserved = (8..16).all(|n| dump.registers[2 * n] == function.addr() as u64);
    assert!(preserved, "the caller's halves of v8 to v15 changed");
}

#[cfg(target_arch = "aarch64")]
#[test]
fn dit_is_set_during_the_work_and_then_put_back() {
    use super::processor::Dit;
    let Some(off) = Dit::read() else {
        return assert!(std::env::var_os("EXPECT_DIT").is_none(), "DIT was not detected");
    };
    assert_ne!(off, off.enabled());
    for before in [off.enabled(), off] {
        before.write();
        assert_eq!(super::after(Dit::read), Some(off.enabled()));
        assert_eq!(Dit::read(), Some(before));
    }
}

/// qemu 7.2 has the DIT register, but does not say so as Linux does. This says it, on request.
#[cfg(all(target_arch = "aarch64", target_os = "linux", target_env = "gnu"))]
#[unsafe(no_mangle)]
extern "C" fn getauxval(kind: u64) -> u64 {
    unsafe extern "C" {
        safe fn __getauxval(kind: u64) -> u64;
    }
    const AT_HWCAP: u64 = 16;
    let has_dit = kind == AT_HWCAP && std::env::var_os("EXPECT_DIT").is_some();
    __getauxval(kind) | u64::from(has_dit) << 24
}
