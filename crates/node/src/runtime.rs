//! What a `no_std` library must bring with it, and how it reaches its host on each system.
//!
//! The addon names no C library on Linux. Its few C functions and Node-API are both found in the
//! process that loads it, so one file serves glibc and musl.

#[cfg(any(target_os = "linux", target_os = "android"))]
pub mod linux;
#[cfg(windows)]
pub mod windows;

unsafe extern "C" {
    safe fn abort() -> !;
}

/// Reaching this is a bug: no argument is meant to cause a panic.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

/// The unwinding tables of Rust's own libraries name this on 32-bit Arm, though nothing unwinds.
#[cfg(target_arch = "arm")]
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() -> ! {
    abort()
}

/// Declares functions of the host, as an `extern "C"` block would. Windows binds an import to a
/// file name, and the host may be `node.exe`, `bun.exe` or any Electron application. So there each
/// function is looked up on its first call, and fails if the host does not have it.
macro_rules! host_functions {
    ($($(#[$doc:meta])* pub fn $name:ident($($arg:ident: $type:ty),* $(,)?) -> Status;)*) => {$(
        #[cfg(not(windows))]
        unsafe extern "C" {
            $(#[$doc])*
            pub fn $name($($arg: $type),*) -> Status;
        }

        #[cfg(windows)]
        #[allow(clippy::too_many_arguments, reason = "the signatures are the host's")]
        $(#[$doc])*
        pub unsafe fn $name($($arg: $type),*) -> Status {
            use $crate::runtime::windows::{GENERIC_FAILURE, Import};
            type Function = unsafe extern "C" fn($($type),*) -> Status;
            static IMPORT: Import = Import::new(concat!(stringify!($name), "\0"));
            // SAFETY: the host's function of this name has this signature, and null is `None`.
            unsafe {
                let function: Option<Function> = core::mem::transmute(IMPORT.address());
                function.map_or(GENERIC_FAILURE, |function| function($($arg),*))
            }
        }
    )*};
}
pub(crate) use host_functions;
