//! All that the program needs of a C library and a kernel: `write` and `exit`. Under Bochs there is
//! no kernel, and `boot.s` answers those two calls.

#[cfg_attr(target_arch = "aarch64", path = "system/arm.rs")]
#[cfg_attr(target_arch = "arm", path = "system/arm32.rs")]
#[cfg_attr(target_arch = "x86_64", path = "system/x86.rs")]
mod processor;

use core::ffi::{CStr, c_char};
use core::fmt;
use processor::{exit, write};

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
            rest = rest.get(write(rest) as usize..).ok_or(fmt::Error)?;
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

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    println!("# panic\n{info}");
    exit(1)
}

/// The precompiled `core` refers to this, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
