//! The password KDFs. JavaScript knows a derivation by a number, and takes it through five exports:
//!
//! - `beginDerivation(request)` copies a request and finds its memory. It returns the number, or a
//!   `Failure` negated.
//! - `advanceDerivation(number, microseconds)` works on this thread, and returns the fraction that
//!   is done.
//! - `queueDerivation(number, microseconds)` works on a thread of the pool, and returns a promise.
//!   Several can be under way at once.
//! - `abandonDerivation(number)` gives up the key. Every thread then turns to wiping.
//! - `endDerivation(number, key)` copies out the key if there is one, and wipes and frees the rest.

use crate::derivation::{Handle, Round};
use crate::napi::*;
use crate::{arguments, export_function, keep_with_env, refuse, work};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ffi::c_void;
use core::ptr::null_mut;
use fleetcipher_core::frame::Failure;
use fleetcipher_core::scrub;

/// The derivations of one JavaScript thread.
#[derive(Default)]
struct Table(RefCell<Vec<Option<Handle>>>);

impl Table {
    fn insert(&self, handle: Handle) -> Result<usize, Failure> {
        let mut places = self.0.borrow_mut();
        let number = places.iter().position(Option::is_none).unwrap_or(places.len());
        if number == places.len() {
            places.try_reserve(1).or(Err(Failure::OutOfMemory))?;
            places.push(None);
        }
        places[number] = Some(handle);
        Ok(number)
    }

    fn get(&self, number: u32) -> Option<Handle> {
        self.0.borrow().get(number as usize)?.clone()
    }

    fn take(&self, number: u32) -> Option<Handle> {
        self.0.borrow_mut().get_mut(number as usize)?.take()
    }
}

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(env: Env, exports: Value) {
    // SAFETY: the handles are the host's, and each callback takes its data to be a `Table`.
    unsafe {
        let Some(table) = keep_with_env(env, Table::default()) else { return };
        napi_add_env_cleanup_hook(env, close, table);
        export_function(env, exports, c"beginDerivation", begin, table);
        export_function(env, exports, c"advanceDerivation", advance, table);
        export_function(env, exports, c"queueDerivation", queue, table);
        export_function(env, exports, c"abandonDerivation", abandon, table);
        export_function(env, exports, c"endDerivation", end, table);
    }
}

unsafe extern "C" fn close(table: *mut c_void) {
    // SAFETY: `export` passed the table, and this runs on its thread.
    let handles = unsafe { (*table.cast::<Table>()).0.take() };
    handles.iter().flatten().for_each(|handle| handle.derivation().abandon());
}

/// Gives `body` the table and the first two arguments of a call. Throws if it gives up.
///
/// # Safety
///
/// `env` and `info` must be those of a running callback that `export` made.
unsafe fn serve(
    env: Env,
    info: CallbackInfo,
    body: impl FnOnce(&Table, [Value; 2]) -> Option<Value>,
) -> Value {
    // SAFETY: the handles are this call's, and its data is this thread's table.
    unsafe {
        let result = arguments::arguments(env, info);
        result.and_then(|(values, _, table)| body(&*table.cast(), values)).unwrap_or_else(|| {
            refuse(env);
            null_mut()
        })
    }
}

/// # Safety
///
/// `env` must be that of the running callback.
unsafe fn to_value(env: Env, number: f64) -> Option<Value> {
    let mut value = null_mut();
    // SAFETY: the result goes to a local.
    (unsafe { napi_create_double(env, number, &mut value) } == OK).then_some(value)
}

crate::runtime::host_functions! {
    pub fn napi_create_double(env: Env, number: f64, result: *mut Value) -> Status;
}

unsafe extern "C" fn begin(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's, and no JavaScript runs before it returns.
    unsafe {
        serve(env, info, |table, [request, _]| {
            match Handle::begin(arguments::bytes(env, request)?).and_then(|new| table.insert(new)) {
                Ok(number) => to_value(env, number as f64),
                Err(failure) => to_value(env, -f64::from(failure as u32)),
            }
        })
    }
}

unsafe extern "C" fn advance(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's.
    unsafe {
        serve(env, info, |table, [number, microseconds]| {
            let handle = table.get(arguments::number(env, number)?)?;
            handle.advance(arguments::number(env, microseconds)?);
            to_value(env, handle.derivation().fraction())
        })
    }
}

unsafe extern "C" fn queue(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's.
    unsafe {
        serve(env, info, |table, [number, microseconds]| {
            let handle = Some(table.get(arguments::number(env, number)?)?);
            work::queue(env, Round { handle, microseconds: arguments::number(env, microseconds)? })
        })
    }
}

unsafe extern "C" fn abandon(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's.
    unsafe {
        serve(env, info, |table, [number, _]| {
            table.get(arguments::number(env, number)?)?.derivation().abandon();
            Some(null_mut())
        })
    }
}

unsafe extern "C" fn end(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's, and no JavaScript runs before it returns. The output has
    // the length of the key, which is never empty.
    unsafe {
        serve(env, info, |table, [number, output]| {
            let output = arguments::bytes(env, output)?;
            let handle = table.take(arguments::number(env, number)?)?;
            if let Some(key) = handle.key().filter(|key| key.len() == output.len) {
                scrub::copy(key.as_ptr(), output.start, key.len());
            }
            handle.derivation().abandon();
            Some(null_mut())
        })
    }
}
