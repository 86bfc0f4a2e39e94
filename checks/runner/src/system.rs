//! All that the program needs of a C library and a kernel. `boot.s` answers the same two calls.

use core::arch::{asm, global_asm};
use core::ffi::{CStr, c_char};
use core::fmt;

const WRITE: usize = 1;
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
    start = sym start,
);

/// # Safety
///
/// `stack` must point at the count of the arguments, which their addresses follow.
unsafe extern "C" fn start(stack: *const usize) -> ! {
    // SAFETY: that is the layout, and each argument ends in a zero byte and is never freed.
    let arguments = unsafe {
        let addresses = core::slice::from_raw_parts(stack.add(1).cast::<*const c_char>(), *stack);
        addresses.iter().map(|address| CStr::from_ptr(*address).to_str().expect("UTF-8"))
    };
    crate::main(arguments.skip(1));
    exit(0)
}

pub struct Stdout;

impl fmt::Write for Stdout {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let written: isize;
            // SAFETY: the call only reads `rest`.
            unsafe {
                asm!("syscall", inout("rax") WRITE => written, in("rdi") 1,
                    inout("rsi") rest.as_ptr() => _, inout("rdx") rest.len() => _,
                    out("rcx") _, out("r11") _);
            }
            rest = rest.get(written as usize..).ok_or(fmt::Error)?;
        }
        Ok(())
    }
}

macro_rules! println {
    ($($argument:tt)*) => {{
        use core::fmt::Write;
        // The reader notices missing lines.
        let _ = writeln!($crate::system::Stdout, $($argument)*);
    }};
}
pub(crate) use println;

fn exit(status: usize) -> ! {
    // SAFETY: the call ends the process.
    unsafe { asm!("syscall", in("rax") EXIT, in("rdi") status, options(noreturn)) }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    println!("# panic\n{info}");
    exit(1)
}

/// The precompiled `core` refers to this, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
