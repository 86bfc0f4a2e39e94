//! Jobs on the host's thread pool.
//!
//! `submit(request, input, output, source?)` queues a [`Job`], and returns a promise that is resolved when no
//! thread has its memory any more. It returns nothing if there is no memory for it. With a `source`,
//! the input is yet to be filled from that: see [`Snapshot`].
//!
//! A drainer is a task of the host's that takes parts from the queue until it is empty, without
//! waiting for JavaScript, and reports each job as it ends through a thread-safe function. The addon
//! starts no thread of its own, since Node unloads it when its last Worker ends.

use crate::arguments::Region;
use crate::heap::{try_box, try_zeros};
use crate::job::{Job, PART_BYTES};
use crate::lock::{Lock, yield_thread};
use crate::napi::*;
use crate::queue::{Claim, Entry, Queue};
use crate::snapshot::Snapshot;
use crate::work::{self, Task};
use crate::{arguments, export_function, keep_with_env, refuse};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ffi::c_void;
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use fleetcipher_core::frame::{Failure, Frame};
use fleetcipher_core::scrub;

/// After so many parts, 32 MiB, a drainer gives its thread back and another is queued. The host's
/// other work, and the end of the process, wait no longer than that.
const PARTS_PER_DRAINER: usize = 128;

/// The drainers that are queued or running, over all Workers.
static DRAINERS: AtomicU32 = AtomicU32::new(0);

/// The pool as one JavaScript thread has it.
#[derive(Default)]
struct Pool {
    shared: Lock<Shared>,
    // Only the JavaScript thread uses the rest.
    /// The jobs whose promise is not yet resolved. They keep the process alive.
    outstanding: Cell<usize>,
    /// The limit on `DRAINERS` that the latest job gave.
    threads: Cell<u32>,
}

#[derive(Default)]
struct Shared {
    queue: Queue,
    notifier: Option<NonNull<c_void>>,
    /// This pool's share of `DRAINERS`, and how many of those have a claim.
    drainers: u32,
    busy: u32,
    is_closed: bool,
}

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(env: Env, exports: Value) {
    // SAFETY: the handles are the host's, and the callback takes its data to be a `Pool`.
    unsafe {
        let Some(pool) = keep_with_env(env, Pool::default()) else { return };
        export_function(env, exports, c"submit", submit, pool);
    }
}

unsafe extern "C" fn submit(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the handles are this call's, and its data is this thread's pool.
    unsafe {
        let submitted = arguments::arguments(env, info).ok_or(Failure::Refused).and_then(
            |([request, input, output, source], count, pool)| {
                (*pool.cast::<Pool>()).submit(
                    env,
                    [request, input, output],
                    (count > 3).then_some(source),
                )
            },
        );
        if submitted == Err(Failure::Refused) {
            refuse(env);
        }
        submitted.unwrap_or(null_mut())
    }
}

impl Pool {
    /// # Safety
    ///
    /// `env` must be this pool's, and the values live handles of it.
    unsafe fn submit(
        &'static self,
        env: Env,
        arrays: [Value; 3],
        source: Option<Value>,
    ) -> Result<Value, Failure> {
        let (mut deferred, mut promise) = (null_mut(), null_mut());
        // SAFETY: the results go to locals and to the entry, which no thread has before it is
        // pushed. Its references keep the job's memory alive from then on, and only `report`, on
        // this thread, frees it.
        unsafe {
            let notifier = self.notifier(env).ok_or(Failure::OutOfMemory)?;
            let [request, input, output] =
                arrays.map(|array| arguments::bytes(env, array).ok_or(Failure::Refused));
            let job = Job::new(request?, input?, output?)?;
            self.threads.set(job.threads());
            let snapshot = Snapshot::new(source.map_or(0, |_| job.parts()));
            let entry = Entry {
                job,
                snapshot,
                deferred,
                references: [null_mut(); 3],
                progress: Cell::default(),
            };
            let mut entry = try_box(entry).ok_or(Failure::OutOfMemory)?;
            let is_ready = napi_create_promise(env, &mut deferred, &mut promise) == OK
                && self.shared.with(|it| it.queue.reserve(self.outstanding.get() + 1))
                && (arrays.iter().zip(&mut entry.references)).all(|(&array, reference)| {
                    napi_create_reference(env, array, 1, reference) == OK
                });
            if !is_ready {
                release(env, &entry);
                return Err(Failure::OutOfMemory);
            }
            entry.deferred = deferred;
            if self.outstanding.replace(self.outstanding.get() + 1) == 0 {
                napi_ref_threadsafe_function(env, notifier);
            }
            let entry = NonNull::from(Box::leak(entry));
            self.shared.with(|it| it.queue.push(entry));
            self.start_drainers(env);
            // Only now, since the host may have run JavaScript hooks that detach the source.
            if let Some(source) = source {
                take_snapshot(entry.as_ref(), arguments::bytes(env, source));
            }
        }
        Ok(promise)
    }

    /// The function through which threads report, made on first use.
    ///
    /// # Safety
    ///
    /// `env` must be this pool's.
    unsafe fn notifier(&'static self, env: Env) -> Option<ThreadsafeFunction> {
        if let Some(notifier) = self.shared.with(|it| it.notifier) {
            return Some(notifier.as_ptr());
        }
        let (pool, none, mut made) =
            (core::ptr::from_ref(self).cast_mut().cast(), null_mut(), null_mut());
        // SAFETY: the result goes to a local, and both callbacks take their data to be a `Pool`.
        // Cleanup hooks run last first, so `close` stops the threads while the function still exists.
        unsafe {
            let name = work::name(env, "fleetcipher report")?;
            napi_create_threadsafe_function(
                env, none, none, name, 0, 1, none, none, pool, report, &mut made,
            );
            let notifier = NonNull::new(made)?;
            napi_unref_threadsafe_function(env, made);
            (napi_add_env_cleanup_hook(env, close, pool) == OK).then_some(())?;
            self.shared.with(|it| it.notifier = Some(notifier));
        }
        Some(made)
    }

    /// Starts as many as have work, within the limit. If none can be had, the jobs fail.
    ///
    /// # Safety
    ///
    /// `env` must be this pool's.
    unsafe fn start_drainers(&'static self, env: Env) {
        while self.shared.with(|it| it.enlist(self.threads.get())) {
            let drainer =
                try_zeros(size_of::<Frame>() / 8).map(|frame| Drainer { pool: self, frame });
            // SAFETY: the caller's promise.
            if drainer.is_ok_and(|drainer| unsafe { work::queue(env, drainer) }.is_some()) {
                continue;
            }
            self.shared.with(Shared::discharge);
            while let Some(entry) =
                self.shared.with(|it| (it.drainers == 0).then(|| it.queue.pop())?)
            {
                // SAFETY: with no drainer, the entry is this thread's alone.
                unsafe {
                    entry.as_ref().job.fail(Failure::OutOfMemory);
                    notify(&self.shared, entry);
                }
            }
            break;
        }
    }

    /// # Safety
    ///
    /// `env` must be this pool's, and the entry one of its own.
    unsafe fn resolve(&self, env: Env, entry: Entry) {
        self.outstanding.update(|count| count - 1);
        // SAFETY: the caller's promise. There has been a job, so there is a notifier.
        unsafe {
            if self.outstanding.get() == 0
                && let Some(notifier) = self.shared.with(|it| it.notifier)
            {
                napi_unref_threadsafe_function(env, notifier.as_ptr());
            }
            release(env, &entry);
            work::resolve(env, entry.deferred);
        }
    }
}

/// # Safety
///
/// `source` must be valid until this returns.
unsafe fn take_snapshot(Entry { job, snapshot, .. }: &Entry, source: Option<Region>) {
    match source.and_then(|source| Some((source, job.input_for(source)?))) {
        // SAFETY: the caller's promise, and `input_for` has compared the two.
        Some((source, input)) => unsafe { snapshot.take(source, input, PART_BYTES) },
        None => {
            job.fail(Failure::Refused);
            snapshot.abandon();
        }
    }
}

/// # Safety
///
/// The entry's references must be of `env`, and are not to be used again.
unsafe fn release(env: Env, entry: &Entry) {
    for &reference in entry.references.iter().filter(|reference| !reference.is_null()) {
        // SAFETY: the caller's promise.
        unsafe { napi_delete_reference(env, reference) };
    }
}

impl Shared {
    /// Counts one more drainer, if it would have work. Each pool may have one whatever the others
    /// do, since nothing would wake it when one of theirs ends.
    fn enlist(&mut self, limit: u32) -> bool {
        let idle = (self.drainers - self.busy) as usize;
        let most = if self.drainers == 0 { u32::MAX } else { limit };
        let is_enlisted = !self.is_closed
            && self.queue.demand(idle + 1) > idle
            && DRAINERS.fetch_update(Relaxed, Relaxed, |n| (n < most).then(|| n + 1)).is_ok();
        self.drainers += u32::from(is_enlisted);
        is_enlisted
    }

    fn discharge(&mut self) {
        if !self.is_closed {
            self.drainers -= 1;
            DRAINERS.fetch_sub(1, Relaxed);
        }
    }
}

struct Drainer {
    pool: &'static Pool,
    /// A `Frame`, which is too large to pass through the stack.
    frame: Vec<u64>,
}

// SAFETY: `run` uses only the part of the pool that is under its lock, and the jobs that it claims.
unsafe impl Task for Drainer {
    fn run(&mut self) {
        let shared = &self.pool.shared;
        let mut memory = core::mem::take(&mut self.frame);
        // SAFETY: the vector has the size and the alignment of a frame, for which any bytes will do.
        let frame = unsafe { &mut *memory.as_mut_ptr().cast::<Frame>() };
        for parts in 0.. {
            let claim = shared.with(|it| {
                let claim = (parts < PARTS_PER_DRAINER && !it.is_closed).then(|| it.queue.claim());
                match claim {
                    Some(Some(_)) => it.busy += 1,
                    _ => it.discharge(),
                }
                claim?
            });
            let Some(claim) = claim else { return };
            // SAFETY: the claim is this thread's.
            unsafe { serve(shared, frame, claim) };
            shared.with(|it| it.busy -= 1);
        }
    }

    unsafe fn complete(self, env: Env) {
        // SAFETY: the caller's promise.
        unsafe { self.pool.start_drainers(env) };
    }
}

/// # Safety
///
/// The claim must be from this queue, and counted as `busy`, so that the notifier still exists.
unsafe fn serve(shared: &Lock<Shared>, frame: &mut Frame, claim: Claim) {
    // SAFETY: the queue keeps to what `run_part` and `join` ask.
    unsafe {
        let entry = match claim {
            Claim::End(entry) => entry,
            Claim::Part(entry, index) => {
                let Entry { job, snapshot, .. } = entry.as_ref();
                snapshot
                    .with_part(index, |source| scrub::after(|| job.run_part(frame, index, source)));
                if !shared.with(|it| it.queue.finish_part(entry)) {
                    return;
                }
                entry
            }
        };
        scrub::after(|| entry.as_ref().job.join(frame));
        notify(shared, entry);
    }
}

/// Has `report` called. Only a host that is ending refuses, and then the entry is left to it.
///
/// # Safety
///
/// `close` must not have returned, and the entry is given up.
unsafe fn notify(shared: &Lock<Shared>, entry: NonNull<Entry>) {
    if let Some(notifier) = shared.with(|it| it.notifier) {
        // SAFETY: the caller's promise.
        unsafe {
            napi_call_threadsafe_function(notifier.as_ptr(), entry.as_ptr().cast(), NONBLOCKING)
        };
    }
}

/// Runs on the JavaScript thread for each job that has ended. Without `env`, that thread has gone.
unsafe extern "C" fn report(env: Env, _: Value, pool: *mut c_void, entry: *mut c_void) {
    // SAFETY: `notifier` passed the pool, and `notify` gave up the entry.
    unsafe {
        let entry = *Box::from_raw(entry.cast::<Entry>());
        if !env.is_null() {
            (*pool.cast::<Pool>()).resolve(env, entry);
        }
    }
}

/// Stops the threads, and waits for the parts that they have: Deno frees a Worker's memory next.
unsafe extern "C" fn close(pool: *mut c_void) {
    // SAFETY: `notifier` passed the pool.
    let shared = unsafe { &(*pool.cast::<Pool>()).shared };
    shared.with(|it| {
        // A host may never run the drainers that are still queued.
        DRAINERS.fetch_sub(it.drainers, Relaxed);
        it.is_closed = true;
    });
    while shared.with(|it| it.busy > 0) {
        yield_thread();
    }
    let mut queue = shared.with(|it| core::mem::take(&mut it.queue));
    while let Some(entry) = queue.pop() {
        // SAFETY: `submit` leaked this box, and no thread has it.
        drop(unsafe { Box::from_raw(entry.as_ptr()) });
    }
}
