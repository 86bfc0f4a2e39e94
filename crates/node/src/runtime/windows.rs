//! Imports from the DLLs of Windows itself, by `raw-dylib`, so that linking needs no SDK and
//! loading needs no Visual C++ runtime.

use core::ffi::{CStr, c_char, c_void};
use core::ptr::{null, null_mut};
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// `napi_generic_failure`.
pub const GENERIC_FAILURE: i32 = 9;

#[link(name = "kernel32", kind = "raw-dylib")]
unsafe extern "system" {
    fn GetModuleHandleW(name: *const u16) -> *mut c_void;
    fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *mut c_void;
}

// Nothing here calls these. Naming them tells the linker where to find what the compiler calls.
#[allow(dead_code)]
#[link(name = "ucrtbase", kind = "raw-dylib")]
unsafe extern "C" {
    safe fn abort() -> !;
    fn memcmp(left: *const c_void, right: *const c_void, size: usize) -> i32;
    fn memcpy(to: *mut c_void, from: *const c_void, size: usize) -> *mut c_void;
    fn memmove(to: *mut c_void, from: *const c_void, size: usize) -> *mut c_void;
    fn memset(to: *mut c_void, byte: i32, size: usize) -> *mut c_void;
    fn strlen(text: *const c_char) -> usize;
    fn __CxxFrameHandler3();
}

#[allow(dead_code)]
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "C" {
    fn __chkstk();
}

// Code that uses floating point refers to this mark, which the Visual C++ runtime would define.
// Its value is never read.
#[unsafe(no_mangle)]
static _fltused: i32 = 0;

/// A function that the running program exports.
pub struct Import {
    name: &'static CStr,
    address: AtomicPtr<c_void>,
}

impl Import {
    /// `name` ends in a zero byte.
    pub const fn new(name: &'static str) -> Self {
        let Ok(name) = CStr::from_bytes_with_nul(name.as_bytes()) else { panic!() };
        Self { name, address: AtomicPtr::new(null_mut()) }
    }

    /// Null if there is no such function. Threads that race here store the same value.
    #[inline]
    pub fn address(&self) -> *mut c_void {
        if self.address.load(Relaxed).is_null() {
            // SAFETY: a null name asks for the program's own module, which is never unloaded.
            let address = unsafe { GetProcAddress(GetModuleHandleW(null()), self.name.as_ptr()) };
            self.address.store(address, Relaxed);
        }
        self.address.load(Relaxed)
    }
}
