//! The entry point, the string functions and the system calls of x86-64.

use core::arch::{asm, global_asm};

const WRITE: isize = 1;
const EXIT: usize = 60;

global_asm!(
    ".globl _start, memcpy, memmove, memset, memcmp, bcmp, strlen",
    "_start: mov rdi, rsp; call {start}",
    "memmove: mov rax, rdi; sub rax, rsi; cmp rax, rdx; jae memcpy",
    "   mov rax, rdi",
    "2: mov cl, [rsi + rdx - 1]; mov [rdi + rdx - 1], cl; dec rdx; jnz 2b; ret",
    "memcpy: mov rax, rdi; mov rcx, rdx; shr rcx, 3; rep movsq",
    "   mov ecx, edx; and ecx, 7; rep movsb; ret",
    "memset: mov r8, rdi; movzx eax, sil; mov rcx, 0x0101010101010101; imul rax, rcx",
    "   mov rcx, rdx; shr rcx, 3; rep stosq",
    "   mov ecx, edx; and ecx, 7; rep stosb; mov rax, r8; ret",
    "memcmp: bcmp: xor eax, eax",
    "2: sub rdx, 1; jb 3f; movzx eax, byte ptr [rdi]; movzx ecx, byte ptr [rsi]",
    "   inc rdi; inc rsi; sub eax, ecx; jz 2b",
    "3: ret",
    "strlen: mov rax, -1",
    "2: inc rax; cmp byte ptr [rdi + rax], 0; jne 2b; ret",
    start = sym super::start,
);

pub fn write(bytes: &[u8]) -> isize {
    let written;
    // SAFETY: the call only reads `bytes`.
    unsafe {
        asm!("syscall", inout("rax") WRITE => written, in("rdi") 1,
            inout("rsi") bytes.as_ptr() => _, inout("rdx") bytes.len() => _,
            out("rcx") _, out("r11") _);
    }
    written
}

pub fn exit(status: usize) -> ! {
    // SAFETY: the call ends the process.
    unsafe { asm!("syscall", in("rax") EXIT, in("rdi") status, options(noreturn)) }
}
