//! One trip to a thread of the host's pool, with one job or several.
//!
//! A batch owns its slots until it is back. So nothing that JavaScript does can reach a running
//! job, and neither can the end of its Worker.

use crate::napi::*;
use crate::slots::{Slot, Table, try_box};
use alloc::boxed::Box;
use core::ffi::c_void;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use fleetcipher_core::scrub;

pub const MOST_JOBS: usize = 8;

/// The batches that are queued or on a thread, over all Workers.
static RUNNING: AtomicU32 = AtomicU32::new(0);

pub struct Batch {
    table: &'static Table,
    slots: [Option<Box<Slot>>; MOST_JOBS],
    is_counted: bool,
    work: Work,
    deferred: Deferred,
}

impl Batch {
    /// Takes the slots with these numbers. Each must hold a job that has yet to run.
    pub fn gather(
        table: &'static Table,
        indexes: impl Iterator<Item = Option<usize>>,
    ) -> Option<Box<Self>> {
        let (work, deferred) = (null_mut(), null_mut());
        let slots = Default::default();
        let mut batch = try_box(Self { table, slots, is_counted: false, work, deferred })?;
        for (place, index) in batch.slots.iter_mut().zip(indexes) {
            place.insert(table.take(index?)?).job.is_ready().then_some(())?;
        }
        Some(batch)
    }

    /// Counts this batch as running, unless `limit` others are.
    pub fn try_count(&mut self, limit: u32) -> bool {
        let counted = RUNNING.fetch_update(Relaxed, Relaxed, |n| (n < limit).then(|| n + 1));
        self.is_counted = counted.is_ok();
        self.is_counted
    }

    fn uncount(&mut self) {
        if core::mem::take(&mut self.is_counted) {
            RUNNING.fetch_sub(1, Relaxed);
        }
    }

    /// Hands the batch to the host, and returns a promise of its return.
    ///
    /// # Safety
    ///
    /// `env` must be that of the running callback, and of the table.
    pub unsafe fn queue(self: Box<Self>, env: Env) -> Option<Value> {
        const NAME: &str = "fleetcipher";
        let (mut name, mut promise) = (null_mut(), null_mut());
        let batch = Box::into_raw(self);
        // SAFETY: the results go to locals and to the batch, which no thread has before it is
        // queued. From then on it is not touched until `complete`.
        unsafe {
            let (data, work) = (batch.cast(), &raw mut (*batch).work);
            if napi_create_string_utf8(env, NAME.as_ptr().cast(), NAME.len(), &mut name) == OK
                && napi_create_promise(env, &raw mut (*batch).deferred, &mut promise) == OK
                && napi_create_async_work(env, null_mut(), name, run, complete, data, work) == OK
                && napi_queue_async_work(env, *work) == OK
            {
                return Some(promise);
            }
            drop(Box::from_raw(batch));
        }
        None
    }
}

/// Only ever on the table's thread.
impl Drop for Batch {
    fn drop(&mut self) {
        self.uncount();
        for slot in self.slots.iter_mut().filter_map(Option::take) {
            self.table.put_back(slot);
        }
    }
}

unsafe extern "C" fn run(_: Env, batch: *mut c_void) {
    // SAFETY: until this returns, no other thread has the batch. Its table is left alone.
    let batch = unsafe { &mut *batch.cast::<Batch>() };
    scrub::after(|| batch.slots.iter_mut().flatten().for_each(|slot| slot.job.run()));
    batch.uncount();
}

unsafe extern "C" fn complete(env: Env, _: Status, batch: *mut c_void) {
    let mut undefined = null_mut();
    // SAFETY: `queue` gave up this box and made both handles. The host calls this once, when no
    // thread has the batch.
    unsafe {
        let batch = Box::from_raw(batch.cast::<Batch>());
        let (work, deferred) = (batch.work, batch.deferred);
        drop(batch);
        napi_delete_async_work(env, work);
        napi_get_undefined(env, &mut undefined);
        napi_resolve_deferred(env, deferred, undefined);
    }
}
