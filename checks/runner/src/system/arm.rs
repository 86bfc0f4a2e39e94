//! The entry point, the string functions and the system calls of 64-bit Arm.

use core::arch::{asm, global_asm};

const WRITE: usize = 64;
const EXIT: usize = 93;

global_asm!(
    ".globl _start, memcpy, memmove, memset, memcmp, bcmp, strlen",
    "_start: mov x0, sp; bl {start}",
    "memmove: sub x3, x0, x1; cmp x3, x2; b.hs memcpy",
    "2: subs x2, x2, 1; ldrb w3, [x1, x2]; strb w3, [x0, x2]; b.ne 2b; ret",
    "memcpy: mov x3, x0",
    "2: cmp x2, 16; b.lo 3f; ldp x4, x5, [x1], 16; stp x4, x5, [x3], 16; sub x2, x2, 16; b 2b",
    "3: cbz x2, 4f; ldrb w4, [x1], 1; strb w4, [x3], 1; sub x2, x2, 1; b 3b",
    "4: ret",
    "memset: mov x3, x0; dup v0.16b, w1",
    "2: cmp x2, 32; b.lo 3f; stp q0, q0, [x3], 32; sub x2, x2, 32; b 2b",
    "3: cbz x2, 4f; strb w1, [x3], 1; sub x2, x2, 1; b 3b",
    "4: ret",
    "memcmp: bcmp: mov x3, x0; mov w0, 0",
    "2: cbz x2, 3f; ldrb w4, [x3], 1; ldrb w5, [x1], 1; sub x2, x2, 1; subs w0, w4, w5; b.eq 2b",
    "3: ret",
    "strlen: mov x1, x0; mov x0, -1",
    "2: add x0, x0, 1; ldrb w2, [x1, x0]; cbnz w2, 2b; ret",
    start = sym super::start,
);

pub fn write(bytes: &[u8]) -> isize {
    let written;
    // SAFETY: the call only reads `bytes`.
    unsafe {
        asm!("svc 0", in("x8") WRITE, inout("x0") 1isize => written,
            in("x1") bytes.as_ptr(), in("x2") bytes.len());
    }
    written
}

pub fn exit(status: usize) -> ! {
    // SAFETY: the call ends the process.
    unsafe { asm!("svc 0", in("x8") EXIT, in("x0") status, options(noreturn)) }
}
