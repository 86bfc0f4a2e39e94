//! A derivation with its memory, and its trips to the threads of the host's pool.

use crate::arguments::Region;
use crate::napi::*;
use crate::pages::Pages;
use crate::slots::try_box;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ffi::c_void;
use core::ptr::{NonNull, null_mut};
use fleetcipher_core::frame::Failure;
use fleetcipher_core::kdf::{Budget, Derivation, Plan, Progress};
use fleetcipher_core::scrub;

/// How often a thread that has nothing to do yields before it leaves the rest to the others. That
/// is about a millisecond, and a stage usually ends within a quarter of one.
const MOST_YIELDS: u32 = 2000;

struct Shared {
    /// It borrows the next three, whose memory does not move. The allocator wipes the vectors.
    derivation: Derivation<'static>,
    _request: Vec<u8>,
    key: Vec<u8>,
    pages: Pages,
    handles: Cell<usize>,
}

/// As an `Rc`, which cannot be made without the risk of ending the process. Handles are made and
/// dropped on the JavaScript thread only.
pub struct Handle(NonNull<Shared>);

impl Handle {
    /// # Safety
    ///
    /// `source` must be valid.
    pub unsafe fn begin(source: Region) -> Result<Self, Failure> {
        let mut request = zeros(source.len)?;
        // SAFETY: both hold this many bytes, and JavaScript has no pointer to the copy.
        unsafe { scrub::copy(source.start, request.as_mut_ptr(), source.len) };
        let plan = Plan::new(&request)?;
        let mut key = zeros(plan.key_bytes())?;
        let pages = Pages::new(plan.lines()).ok_or(Failure::OutOfMemory)?;
        let borrowed = [&raw mut request[..], &raw mut key[..]];
        // SAFETY: `Shared` keeps all three while the derivation lasts, and reads only the key, once
        // that is done.
        let derivation = unsafe {
            Derivation::new(plan, &mut *borrowed[0], &mut *borrowed[1], &mut *pages.lines)
        };
        let shared = Shared { derivation, _request: request, key, pages, handles: Cell::new(1) };
        Ok(Self(Box::leak(try_box(shared).ok_or(Failure::OutOfMemory)?).into()))
    }

    fn shared(&self) -> &Shared {
        // SAFETY: it lives while any handle does.
        unsafe { self.0.as_ref() }
    }

    pub fn derivation(&self) -> &Derivation<'static> {
        &self.shared().derivation
    }

    pub fn key(&self) -> Option<&[u8]> {
        self.derivation().has_key().then(|| &self.shared().key[..])
    }

    /// Works on the calling thread, which may be any.
    pub fn advance(&self, microseconds: u32) {
        if scrub::after(|| self.work(microseconds)) == Progress::Done {
            // SAFETY: a derivation that is done has wiped the memory, and touches it no more.
            unsafe { self.shared().pages.discard() };
        }
    }

    /// While other threads finish a stage this one waits, so it joins the next without a pass of
    /// the event loop.
    fn work(&self, microseconds: u32) -> Progress {
        let mut budget = Budget::new(microseconds);
        let mut yields = 0;
        loop {
            let before = budget;
            let progress = self.derivation().advance(&mut budget);
            yields = if budget == before { yields + 1 } else { 0 };
            if progress != Progress::Blocked || yields == MOST_YIELDS {
                return progress;
            }
            yield_thread();
        }
    }

    /// Has a thread of the pool `advance`, and returns a promise of its return.
    ///
    /// # Safety
    ///
    /// `env` must be that of the running callback.
    pub unsafe fn queue(&self, env: Env, microseconds: u32) -> Option<Value> {
        const NAME: &str = "fleetcipher";
        let (mut name, mut promise) = (null_mut(), null_mut());
        let trip =
            Trip { handle: self.clone(), microseconds, work: null_mut(), deferred: null_mut() };
        let trip = Box::into_raw(try_box(trip)?);
        // SAFETY: the results go to locals and to the trip, which no thread has before it is
        // queued. From then on it is not touched until `complete`.
        unsafe {
            let (data, work) = (trip.cast(), &raw mut (*trip).work);
            if napi_create_string_utf8(env, NAME.as_ptr().cast(), NAME.len(), &mut name) == OK
                && napi_create_promise(env, &raw mut (*trip).deferred, &mut promise) == OK
                && napi_create_async_work(env, null_mut(), name, run, complete, data, work) == OK
                && napi_queue_async_work(env, *work) == OK
            {
                return Some(promise);
            }
            drop(Box::from_raw(trip));
        }
        None
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        self.shared().handles.update(|count| count + 1);
        Self(self.0)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.shared().handles.update(|count| count - 1);
        if self.shared().handles.get() == 0 {
            scrub::after(|| self.derivation().wipe_now());
            // SAFETY: `begin` leaked this box, and no other handle is left.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}

struct Trip {
    handle: Handle,
    microseconds: u32,
    work: Work,
    deferred: Deferred,
}

unsafe extern "C" fn run(_: Env, trip: *mut c_void) {
    // SAFETY: until this returns, no other thread has the trip. The count of handles is left alone.
    let trip = unsafe { &*trip.cast::<Trip>() };
    trip.handle.advance(trip.microseconds);
}

unsafe extern "C" fn complete(env: Env, _: Status, trip: *mut c_void) {
    let mut undefined = null_mut();
    // SAFETY: `queue` gave up this box and made both handles. The host calls this once, when no
    // thread has the trip.
    unsafe {
        let Trip { work, deferred, .. } = *Box::from_raw(trip.cast::<Trip>());
        napi_delete_async_work(env, work);
        napi_get_undefined(env, &mut undefined);
        napi_resolve_deferred(env, deferred, undefined);
    }
}

fn zeros(length: usize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).or(Err(Failure::OutOfMemory))?;
    bytes.resize(length, 0);
    Ok(bytes)
}

#[cfg(not(windows))]
unsafe extern "C" {
    #[link_name = "sched_yield"]
    safe fn yield_thread() -> i32;
}

#[cfg(windows)]
#[link(name = "kernel32", kind = "raw-dylib")]
unsafe extern "system" {
    #[link_name = "SwitchToThread"]
    safe fn yield_thread() -> i32;
}
