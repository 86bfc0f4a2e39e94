//! Calls on the host's thread pool. `src/engine/async/executors/pool/job.ts` takes each through four exports:
//!
//! - `load(slot, frame, input, output, inPlace, chunkLength, counterEnd)` copies a call into a
//!   numbered slot, and returns whether there was memory for it. Bits 0 and 1 of `inPlace` ask that
//!   the input and the output be used where they lie, which is done if they are shared memory.
//!   Unless `chunkLength` is 0, the call is one of [`fleetcipher_core::chunks`].
//! - `start(threadLimit, ...slots)` runs up to eight calls on one thread, and returns a promise of
//!   their end. It returns nothing if the whole process already has that many threads at work.
//! - `unload(slot, frame, output)` copies out the results, and returns how many messages succeeded.
//! - `clear(slot, keptBytes)` wipes the slot, and frees its memory if it has that much.

use crate::batch::{Batch, MOST_JOBS};
use crate::job::Side;
use crate::napi::*;
use crate::slots::{Table, try_box};
use crate::{arguments, export_function, refuse, trip};
use alloc::boxed::Box;
use core::ffi::c_void;
use core::ptr::null_mut;
use fleetcipher_core::chunks;

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(env: Env, exports: Value) {
    let Some(table) = try_box(Table::default()) else { return };
    let table = Box::into_raw(table).cast();
    // SAFETY: the handles are the host's, and each callback takes its data to be a `Table`.
    unsafe {
        napi_add_env_cleanup_hook(env, close, table);
        export_function(env, exports, c"load", load, table);
        export_function(env, exports, c"start", start, table);
        export_function(env, exports, c"unload", unload, table);
        export_function(env, exports, c"clear", clear, table);
    }
}

unsafe extern "C" fn close(table: *mut c_void) {
    // SAFETY: `export` passed the table, and this runs on its thread.
    unsafe { (*table.cast::<Table>()).close() }
}

/// Gives `body` the table, and the first `N` arguments of a call with their count. Throws if it
/// gives up.
///
/// # Safety
///
/// `env` and `info` must be those of a running callback that `export` made.
unsafe fn serve<const N: usize>(
    env: Env,
    info: CallbackInfo,
    body: impl FnOnce(&'static Table, [Value; N], usize) -> Option<Value>,
) -> Value {
    // SAFETY: the handles are this call's, and its data is this thread's table.
    unsafe {
        arguments::arguments(env, info)
            .and_then(|(values, count, table)| body(&*table.cast(), values, count))
            .unwrap_or_else(|| {
                refuse(env);
                null_mut()
            })
    }
}

unsafe extern "C" fn load(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's, and no JavaScript runs before it returns. A side is in
    // place only if it is shared memory, which cannot move or shrink, and a reference holds it.
    unsafe {
        serve(env, info, |table, values, _| {
            let [index, frame, input, output, in_place, chunk_length, counter_end] = values;
            let frame = arguments::frame(env, frame)?.start.cast();
            let regions = [arguments::bytes(env, input)?, arguments::bytes(env, output)?];
            let in_place = arguments::number(env, in_place)?;
            let layout = chunks::Layout {
                chunk_length: arguments::number(env, chunk_length)?,
                counter_end: arguments::number(env, counter_end)?,
            };
            let mut slot = table.take_or_make(arguments::number(env, index)? as usize)?;
            slot.clear(env, usize::MAX);
            let sides = [(0, input), (1, output)].map(|(i, array)| Side {
                region: regions[i],
                is_in_place: in_place >> i & 1 != 0
                    && arguments::is_shared(env, array)
                    && napi_create_reference(env, array, 1, &mut slot.references[i]) == OK,
            });
            let is_loaded =
                slot.job.load(frame, sides, (layout.chunk_length > 0).then_some(layout));
            table.put_back(slot);
            let mut result = null_mut();
            napi_get_boolean(env, is_loaded, &mut result);
            Some(result)
        })
    }
}

unsafe extern "C" fn start(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's.
    unsafe {
        serve::<{ 1 + MOST_JOBS }>(env, info, |table, values, count| {
            let limit = arguments::number(env, values[0])?;
            let index = |&value| Some(arguments::number(env, value)? as usize);
            let mut batch = Batch::gather(table, values.get(1..count)?.iter().map(index))?;
            if batch.try_count(limit) { trip::queue(env, batch) } else { Some(null_mut()) }
        })
    }
}

unsafe extern "C" fn unload(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's, and no JavaScript runs before it returns.
    unsafe {
        serve(env, info, |table, [index, frame, output], _| {
            let (frame, output) = (arguments::frame(env, frame)?, arguments::bytes(env, output)?);
            let slot = table.take(arguments::number(env, index)? as usize)?;
            let succeeded = slot.job.unload(frame.start.cast(), output);
            table.put_back(slot);
            let mut result = null_mut();
            napi_create_uint32(env, succeeded?, &mut result);
            Some(result)
        })
    }
}

unsafe extern "C" fn clear(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's.
    unsafe {
        serve(env, info, |table, [index, kept_bytes], _| {
            let kept_bytes = arguments::number(env, kept_bytes)? as usize;
            if let Some(mut slot) = table.take(arguments::number(env, index)? as usize) {
                slot.clear(env, kept_bytes);
                table.put_back(slot);
            }
            Some(null_mut())
        })
    }
}
