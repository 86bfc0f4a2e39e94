//! Random bytes from the operating system. They are asked for at the call, so the addon has no pool
//! or seed of its own that a fork or a snapshot could duplicate.
//!
//! `random(bytes)` fills a `Uint8Array`, and returns `false` if the system refuses.

#[cfg_attr(target_os = "linux", path = "random/linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "random/other.rs")]
mod system;

use crate::arguments::{self, Region};
use crate::napi::*;
use crate::{export_function, refuse};
use core::ffi::c_void;
use core::ptr::null_mut;

/// The most that macOS gives at once, and that Linux gives without letting a signal cut it short.
const REQUEST_BYTES: usize = 256;

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(env: Env, exports: Value) {
    // SAFETY: the handles are the host's.
    unsafe { export_function(env, exports, c"random", random, system::new_state(env)) };
}

/// # Safety
///
/// The region must be writable, and `state` that of this thread's environment.
unsafe fn fill(state: *mut c_void, Region { start, len }: Region) -> bool {
    (0..len).step_by(REQUEST_BYTES).all(|done| {
        // SAFETY: each request is within the region.
        unsafe { system::fill(state, start.add(done), REQUEST_BYTES.min(len - done)) }
    })
}

unsafe extern "C" fn random(env: Env, info: CallbackInfo) -> Value {
    let mut result = null_mut();
    // SAFETY: the handles and the state are this call's, and no JavaScript runs before it returns.
    unsafe {
        let is_filled = arguments::arguments(env, info)
            .and_then(|([bytes], _, state)| Some(fill(state, arguments::bytes(env, bytes)?)));
        match is_filled {
            Some(value) => _ = napi_get_boolean(env, value, &mut result),
            None => refuse(env),
        }
    }
    result
}
