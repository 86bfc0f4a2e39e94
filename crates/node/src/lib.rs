//! The Node-API addon. It exports:
//!
//! - `run(frame, input?, output?)`, which performs the call in `frame`, an `ArrayBuffer`. The data
//!   is in the two `Uint8Array`s if they are given, and otherwise in the frame.
//! - `runChunks(frame, input, output, chunkLength, counterEnd)`: see [`chunks::run`].
//! - `random(bytes)`, which draws on the operating system: see [`random`].
//! - `submit`, for jobs on the host's thread pool: see [`pool`].
//! - `removeAtEnd`, `forgetAtEnd` and `linkUnnamed`, for unfinished files: see [`temporary`].
//! - `beginDerivation` and four more, for the password KDFs: see [`derivations`].
//! - `level`, the highest `Level` of this processor, and `version`.
//!
//! Only a job keeps pointers after its call, and any number of threads can load the addon.
//! Whatever touches a secret goes through [`scrub`].

#![no_std]

extern crate alloc;

mod arguments;
mod derivation;
mod derivations;
mod heap;
mod job;
mod lock;
mod napi;
mod pages;
mod pool;
mod queue;
mod random;
mod runtime;
mod snapshot;
mod temporary;
mod work;

use alloc::boxed::Box;
use core::ffi::{CStr, c_void};
use core::ptr::null_mut;
use fleetcipher_core::chunks::{self, Layout};
use fleetcipher_core::cpu::{Cpu, Level};
use fleetcipher_core::frame::Frame;
use fleetcipher_core::memory::Data;
use fleetcipher_core::scrub;
use napi::*;

/// # Safety
///
/// For the host to call, with its environment and the exports object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn napi_register_module_v1(env: Env, exports: Value) -> Value {
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    let (mut level, mut version) = (null_mut(), null_mut());
    // SAFETY: the handles are the host's. If a step fails its export is missing, and the loader
    // passes over the addon.
    unsafe {
        export_function(env, exports, c"run", run, null_mut());
        export_function(env, exports, c"runChunks", run_chunks, null_mut());
        pool::export(env, exports);
        random::export(env, exports);
        temporary::export(env, exports);
        derivations::export(env, exports);
        napi_create_uint32(env, Cpu::detect(Level::Avx512 as u32).level() as u32, &mut level);
        napi_set_named_property(env, exports, c"level".as_ptr(), level);
        napi_create_string_utf8(env, VERSION.as_ptr().cast(), VERSION.len(), &mut version);
        napi_set_named_property(env, exports, c"version".as_ptr(), version);
    }
    exports
}

/// Moves `value` to where it lasts for as long as `env` can call the addon. On React Native that
/// ends with the cleanup hooks, of which this one runs after any added later. Other hosts differ in
/// what they still call after a Worker's cleanup, so there these few bytes are never freed.
///
/// # Safety
///
/// `env` must be that of the running callback.
unsafe fn keep_with_env<T>(env: Env, value: T) -> Option<*mut c_void> {
    unsafe extern "C" fn free<T>(value: *mut c_void) {
        // SAFETY: this is the box from below, and nothing uses it any more.
        drop(unsafe { Box::from_raw(value.cast::<T>()) });
    }
    let value = Box::into_raw(heap::try_box(value)?).cast();
    if cfg!(any(target_os = "android", target_os = "ios")) {
        // SAFETY: the caller's promise, and the hook takes its data to be a `T`.
        unsafe { napi_add_env_cleanup_hook(env, free::<T>, value) };
    }
    Some(value)
}

/// # Safety
///
/// `exports` must be a live handle of `env`.
unsafe fn export_function(
    env: Env,
    exports: Value,
    name: &CStr,
    callback: Callback,
    data: *mut c_void,
) {
    let (text, length, mut function) = (name.as_ptr(), name.count_bytes(), null_mut());
    // SAFETY: the name ends in a zero byte, and the result goes to a local.
    unsafe {
        napi_create_function(env, text, length, callback, data, &mut function);
        napi_set_named_property(env, exports, text, function);
    }
}

/// Throws the error for arguments that the addon cannot use.
///
/// # Safety
///
/// `env` must be that of the running callback.
unsafe fn refuse(env: Env) {
    let message = c"the addon cannot use these arguments";
    // SAFETY: both strings end in a zero byte.
    unsafe { napi_throw_type_error(env, c"ERR_INVALID_ARGUMENT".as_ptr(), message.as_ptr()) };
}

unsafe extern "C" fn run(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the host passes the environment and the details of this call.
    unsafe { try_run(env, info).unwrap_or_else(|| refuse(env)) };
    null_mut()
}

/// # Safety
///
/// `env` and `info` must be those of the running callback.
unsafe fn try_run(env: Env, info: CallbackInfo) -> Option<()> {
    // SAFETY: the handles are this call's, and no JavaScript runs before it returns, so their
    // memory stays put. The frame is borrowed only once it is known to be apart from the data.
    unsafe {
        let ([frame, input, output], count, _) = arguments::arguments(env, info)?;
        let region = arguments::frame(env, frame)?;
        let frame = region.start.cast::<Frame>();
        let mut data = None;
        if count > 1 {
            let (input, output) = (arguments::bytes(env, input)?, arguments::bytes(env, output)?);
            if region.overlaps(input) || region.overlaps(output) {
                return None;
            }
            data = Some(arguments::data((*frame).header.steps, input, output)?);
        }
        scrub::run(&mut *frame, data);
    }
    Some(())
}

unsafe extern "C" fn run_chunks(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the host passes the environment and the details of this call.
    unsafe { try_run_chunks(env, info).unwrap_or_else(|| refuse(env)) };
    null_mut()
}

/// # Safety
///
/// `env` and `info` must be those of the running callback.
unsafe fn try_run_chunks(env: Env, info: CallbackInfo) -> Option<()> {
    // SAFETY: as in `try_run`, and the input and the output lie apart too.
    unsafe {
        let ([frame, input, output, length, end], ..) = arguments::arguments(env, info)?;
        let frame = arguments::frame(env, frame)?;
        let (input, output) = (arguments::bytes(env, input)?, arguments::bytes(env, output)?);
        let (chunk_length, counter_end) =
            (arguments::number(env, length)?, arguments::number(env, end)?);
        if frame.overlaps(input) || frame.overlaps(output) || input.overlaps(output) {
            return None;
        }
        let [input, output] = [input, output].map(|it| Data::from_raw(it.start, it.start, it.len));
        let (frame, layout) = (&mut *frame.start.cast(), Layout { chunk_length, counter_end });
        scrub::after(|| chunks::run(frame, layout, input.input(), output));
    }
    Some(())
}
