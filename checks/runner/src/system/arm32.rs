//! The entry point and the system calls of 32-bit Arm. Its string functions are those of Rust's
//! `compiler_builtins`.

use core::arch::{asm, global_asm};

const WRITE: usize = 4;
const EXIT: usize = 1;

global_asm!(
    ".globl _start, __aeabi_unwind_cpp_pr0, __aeabi_unwind_cpp_pr1",
    "_start: mov r0, sp; bl {start}",
    // The tables for unwinding name these, though nothing unwinds.
    "__aeabi_unwind_cpp_pr0: __aeabi_unwind_cpp_pr1: udf #0",
    start = sym super::start,
);

pub fn write(bytes: &[u8]) -> isize {
    let written;
    // SAFETY: the call only reads `bytes`.
    unsafe {
        asm!("svc 0", in("r7") WRITE, inout("r0") 1isize => written,
            in("r1") bytes.as_ptr(), in("r2") bytes.len());
    }
    written
}

pub fn exit(status: usize) -> ! {
    // SAFETY: the call ends the process.
    unsafe { asm!("svc 0", in("r7") EXIT, in("r0") status, options(noreturn)) }
}
