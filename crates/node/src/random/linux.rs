//! Linux's `getrandom`. From 6.11 on the kernel also has it in the vDSO, the library that it maps
//! into every process, where it takes a tenth of the time of the system call. That form keeps its
//! state in a page of ours, which the kernel zeroes in the child of a fork, and it reseeds when a
//! virtual machine is restored. The kernel's `lib/vdso/getrandom.c` describes the interface.

use crate::keep_with_env;
use crate::napi::{Env, napi_add_env_cleanup_hook};
use crate::runtime::linux::{MAP_FAILED, mmap, munmap};
use core::ffi::{CStr, c_char, c_long, c_void};
use core::ptr::null_mut;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<Getrandom>;
    fn syscall(number: c_long, ...) -> c_long;
}

const RTLD_LAZY_NOLOAD: i32 = 1 | 4;

/// What glibc and musl call the vDSO.
const VDSO_NAMES: [&CStr; 2] = [c"linux-vdso.so.1", c"linux-gate.so.1"];
const FUNCTION_NAME: &CStr =
    if cfg!(target_arch = "aarch64") { c"__kernel_getrandom" } else { c"__vdso_getrandom" };

/// Called by number, since glibc has had a function for it only since 2.25. An addon that is built
/// from source on another processor leaves random bytes to the host.
const SYS_GETRANDOM: Option<c_long> = if cfg!(target_arch = "x86_64") {
    Some(318)
} else if cfg!(target_arch = "aarch64") {
    Some(278)
} else if cfg!(target_arch = "arm") {
    Some(384)
} else {
    None
};

type Getrandom = unsafe extern "C" fn(
    start: *mut u8,
    length: usize,
    flags: u32,
    state: *mut c_void,
    state_bytes: usize,
) -> isize;

/// `struct vgetrandom_opaque_params`: how the kernel wants a state to be mapped.
#[repr(C)]
#[derive(Default)]
struct Parameters {
    state_bytes: u32,
    protection: i32,
    flags: i32,
    reserved: [u32; 13],
}

struct Vdso {
    getrandom: Getrandom,
    state: *mut c_void,
    state_bytes: usize,
}

impl Vdso {
    fn new() -> Option<Self> {
        let mut wanted = Parameters::default();
        // SAFETY: `RTLD_NOLOAD` runs no code, and the function of this name has this signature.
        // With no buffer and the greatest size, it only fills in the parameters.
        unsafe {
            let libraries = VDSO_NAMES.map(|name| dlopen(name.as_ptr(), RTLD_LAZY_NOLOAD));
            let library = libraries.into_iter().find(|library| !library.is_null())?;
            let getrandom = dlsym(library, FUNCTION_NAME.as_ptr())?;
            if getrandom(null_mut(), 0, 0, (&raw mut wanted).cast(), usize::MAX) != 0 {
                return None;
            }
            let state_bytes = wanted.state_bytes as usize;
            let state = mmap(null_mut(), state_bytes, wanted.protection, wanted.flags, -1, 0);
            (state != MAP_FAILED).then_some(Self { getrandom, state, state_bytes })
        }
    }
}

/// Without a `Vdso` it stands for the system call.
type State = Option<Vdso>;

/// Two threads that used one state at once could draw the same bytes. An environment has one
/// thread, so each gets its own, which is emptied when it ends.
///
/// # Safety
///
/// `env` must be this thread's.
pub unsafe fn new_state(env: Env) -> *mut c_void {
    // SAFETY: the caller's promise, and the hook takes its data to be a `State`.
    unsafe {
        let Some(state) = keep_with_env::<State>(env, Vdso::new()) else { return null_mut() };
        napi_add_env_cleanup_hook(env, empty, state);
        state
    }
}

unsafe extern "C" fn empty(state: *mut c_void) {
    // SAFETY: `new_state` passed the state, and this runs on its thread. `mmap` gave the page.
    unsafe {
        if let Some(vdso) = (*state.cast::<State>()).take() {
            munmap(vdso.state, vdso.state_bytes);
        }
    }
}

/// Waits until the kernel's generator is seeded. An old kernel or a sandbox may refuse.
///
/// # Safety
///
/// The bytes must be writable, and `state` from this thread's call of `new_state`.
pub unsafe fn fill(state: *mut c_void, start: *mut u8, length: usize) -> bool {
    // SAFETY: either form writes at most `length` bytes from `start`.
    let written = unsafe {
        match (state.cast::<State>().as_ref().and_then(Option::as_ref), SYS_GETRANDOM) {
            (Some(vdso), _) => (vdso.getrandom)(start, length, 0, vdso.state, vdso.state_bytes),
            (None, Some(number)) => syscall(number, start, length, 0usize) as isize,
            (None, None) => return false,
        }
    };
    written == length as isize
}
