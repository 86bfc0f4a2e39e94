//! Calls on the host's thread pool. `src/engine/pool.ts` takes each through four exports:
//!
//! - `load(slot, frame, input, output, inPlace, chunkLength, counterEnd)` copies a call into a
//!   numbered slot, and returns whether there was memory for it. Bits 0 and 1 of `inPlace` ask that
//!   the input and the output be used where they lie, which is done if they are shared memory.
//!   Unless `chunkLength` is 0, the call is one of [`fleetcipher_core::chunks`].
//! - `start(slot, threadLimit)` returns a promise of the call's end, or nothing if that many jobs
//!   are running in the whole process.
//! - `unload(slot, frame, output)` copies out the results, and returns how many messages succeeded.
//! - `clear(slot, keptBytes)` wipes the slot, and frees its memory if it has that much.
//!
//! A job leaves its slot while it runs. So nothing that JavaScript does can reach it, and neither
//! can the end of its Worker.

use crate::arguments;
use crate::job::{Job, Side};
use crate::napi::*;
use crate::{export_function, refuse};
use alloc::alloc::{Layout, alloc};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ffi::c_void;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use fleetcipher_core::chunks;

const MOST_SLOTS: usize = 1 << 16;

/// The jobs that are queued or on a thread, over all Workers.
static RUNNING: AtomicU32 = AtomicU32::new(0);

/// The slots of one JavaScript thread. The few bytes of the empty table are never freed, because
/// hosts differ in what they may still call after a Worker's cleanup.
type Table = RefCell<Vec<Option<Box<Slot>>>>;

struct Slot {
    job: Job,
    /// Keep alive the arrays that the job uses in place.
    references: [Reference; 2],
    /// Where to return to, and what to settle then.
    home: (&'static Table, usize),
    work: Work,
    deferred: Deferred,
}

impl Slot {
    /// # Safety
    ///
    /// `env` must be the slot's own, and running.
    unsafe fn clear(&mut self, env: Env, kept_bytes: usize) {
        self.job.clear(kept_bytes);
        for reference in core::mem::take(&mut self.references) {
            if !reference.is_null() {
                // SAFETY: `load` made the reference, and the slot has just forgotten it.
                unsafe { napi_delete_reference(env, reference) };
            }
        }
    }
}

/// As `Box::new`, but running out of memory does not end the process.
fn try_box<T>(value: T) -> Option<Box<T>> {
    const { assert!(size_of::<T>() > 0) };
    // SAFETY: the layout is `T`'s and not empty, and the box is filled before it is made.
    unsafe {
        let place = core::ptr::NonNull::new(alloc(Layout::new::<T>()).cast::<T>())?;
        place.write(value);
        Some(Box::from_raw(place.as_ptr()))
    }
}

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(env: Env, exports: Value) {
    let Some(table) = try_box(Table::default()) else { return };
    let table = Box::into_raw(table).cast();
    // SAFETY: the handles are the host's, and each callback takes its data to be a `Table`.
    unsafe {
        napi_add_env_cleanup_hook(env, free_slots, table);
        export_function(env, exports, c"load", load, table);
        export_function(env, exports, c"start", start, table);
        export_function(env, exports, c"unload", unload, table);
        export_function(env, exports, c"clear", clear, table);
    }
}

unsafe extern "C" fn free_slots(table: *mut c_void) {
    // SAFETY: `export` passed the table, and this runs on its thread.
    if let Ok(mut slots) = unsafe { &*table.cast::<Table>() }.try_borrow_mut() {
        *slots = Vec::new();
    }
}

/// The slot that a call names. It is empty if it is new, or while its job runs.
struct Place<'a> {
    slot: &'a mut Option<Box<Slot>>,
    home: (&'static Table, usize),
}

/// Passes the arguments of a call, and the slot that the first names, to `body`. Throws if either
/// of them gives up.
///
/// # Safety
///
/// `env` and `info` must be those of a running callback that `export` made.
unsafe fn serve<const N: usize>(
    env: Env,
    info: CallbackInfo,
    body: impl FnOnce(Place, [Value; N]) -> Option<Value>,
) -> Value {
    let attempt = || {
        // SAFETY: the handles are this call's, and its data is this thread's table.
        let (values, table, index) = unsafe {
            let (values, _, table) = arguments::arguments(env, info)?;
            (values, &*table.cast::<Table>(), arguments::number(env, values[0])? as usize)
        };
        let mut slots = table.try_borrow_mut().ok()?;
        if (slots.len()..MOST_SLOTS).contains(&index) {
            let missing = index + 1 - slots.len();
            slots.try_reserve(missing).ok()?;
            slots.resize_with(index + 1, || None);
        }
        body(Place { slot: slots.get_mut(index)?, home: (table, index) }, values)
    };
    attempt().unwrap_or_else(|| {
        // SAFETY: the caller's promise.
        unsafe { refuse(env) };
        null_mut()
    })
}

unsafe extern "C" fn load(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's, and no JavaScript runs before it returns. A side is in
    // place only if it is shared memory, which cannot move or shrink, and a reference holds it.
    unsafe {
        serve(env, info, |place, [_, frame, input, output, in_place, chunk_length, counter_end]| {
            let frame = arguments::frame(env, frame)?.start.cast();
            let regions = [arguments::bytes(env, input)?, arguments::bytes(env, output)?];
            let in_place = arguments::number(env, in_place)?;
            let layout = chunks::Layout {
                chunk_length: arguments::number(env, chunk_length)?,
                counter_end: arguments::number(env, counter_end)?,
            };
            if place.slot.is_none() {
                let (work, deferred, references) = (null_mut(), null_mut(), [null_mut(); 2]);
                *place.slot =
                    try_box(Slot { job: Job::new(), references, home: place.home, work, deferred });
            }
            let is_loaded = place.slot.as_mut().is_some_and(|slot| {
                slot.clear(env, usize::MAX);
                let sides = [(0, input), (1, output)].map(|(i, array)| Side {
                    region: regions[i],
                    is_in_place: in_place >> i & 1 != 0
                        && arguments::is_shared(env, array)
                        && napi_create_reference(env, array, 1, &mut slot.references[i]) == OK,
                });
                slot.job.load(frame, sides, (layout.chunk_length > 0).then_some(layout))
            });
            let mut result = null_mut();
            napi_get_boolean(env, is_loaded, &mut result);
            Some(result)
        })
    }
}

unsafe extern "C" fn start(env: Env, info: CallbackInfo) -> Value {
    const NAME: &str = "fleetcipher";
    // SAFETY: the handles are this call's. Once the work is queued it owns the slot, until
    // `complete` takes it back.
    unsafe {
        serve(env, info, |place, [_, thread_limit]| {
            let limit = arguments::number(env, thread_limit)?;
            place.slot.as_ref().filter(|slot| slot.job.is_ready())?;
            if RUNNING.fetch_update(Relaxed, Relaxed, |n| (n < limit).then(|| n + 1)).is_err() {
                return Some(null_mut());
            }
            let slot = Box::into_raw(place.slot.take()?);
            let (work, deferred) = (&raw mut (*slot).work, &raw mut (*slot).deferred);
            let (mut name, mut promise) = (null_mut(), null_mut());
            let is_queued =
                napi_create_string_utf8(env, NAME.as_ptr().cast(), NAME.len(), &mut name) == OK
                    && napi_create_promise(env, deferred, &mut promise) == OK
                    && napi_create_async_work(
                        env,
                        null_mut(),
                        name,
                        execute,
                        complete,
                        slot.cast(),
                        work,
                    ) == OK
                    && napi_queue_async_work(env, *work) == OK;
            if !is_queued {
                RUNNING.fetch_sub(1, Relaxed);
                *place.slot = Some(Box::from_raw(slot));
            }
            is_queued.then_some(promise)
        })
    }
}

unsafe extern "C" fn execute(_: Env, slot: *mut c_void) {
    // SAFETY: until this returns, no other thread has the job.
    unsafe { (*slot.cast::<Slot>()).job.run() };
    RUNNING.fetch_sub(1, Relaxed);
}

unsafe extern "C" fn complete(env: Env, _: Status, slot: *mut c_void) {
    // SAFETY: `start` gave up this box, and the host calls this once, when no thread has the job.
    let slot = unsafe { Box::from_raw(slot.cast::<Slot>()) };
    let Slot { home: (table, index), work, deferred, .. } = *slot;
    if slot.job.is_ready() {
        // A host that is shutting down has cancelled the work.
        RUNNING.fetch_sub(1, Relaxed);
    }
    // After the Worker's cleanup there is no place to return to, and the slot is dropped.
    if let Some(place) = table.try_borrow_mut().ok().as_mut().and_then(|slots| slots.get_mut(index))
    {
        *place = Some(slot);
    }
    let mut undefined = null_mut();
    // SAFETY: `start` made both handles, and nothing else uses them.
    unsafe {
        napi_delete_async_work(env, work);
        napi_get_undefined(env, &mut undefined);
        napi_resolve_deferred(env, deferred, undefined);
    }
}

unsafe extern "C" fn unload(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's, and no JavaScript runs before it returns.
    unsafe {
        serve(env, info, |place, [_, frame, output]| {
            let (frame, output) = (arguments::frame(env, frame)?, arguments::bytes(env, output)?);
            let succeeded = place.slot.as_mut()?.job.unload(frame.start.cast(), output)?;
            let mut result = null_mut();
            napi_create_uint32(env, succeeded, &mut result);
            Some(result)
        })
    }
}

unsafe extern "C" fn clear(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's.
    unsafe {
        serve(env, info, |place, [_, kept_bytes]| {
            let kept_bytes = arguments::number(env, kept_bytes)? as usize;
            if let Some(slot) = place.slot {
                slot.clear(env, kept_bytes);
            }
            Some(null_mut())
        })
    }
}
