//! A task on a thread of the host's pool, with a promise of its end.

use crate::heap::try_box;
use crate::napi::*;
use alloc::boxed::Box;
use core::ffi::c_void;
use core::ptr::null_mut;

/// It is made and dropped on the JavaScript thread.
///
/// # Safety
///
/// `run` must be sound on any other thread, while JavaScript goes on.
pub unsafe trait Task: Sized {
    /// Frees what it can: Deno completes no task of a Worker that has ended.
    fn run(&mut self);

    /// Follows `run`, on the JavaScript thread.
    ///
    /// # Safety
    ///
    /// `env` must be the one that queued the task.
    unsafe fn complete(self, _env: Env) {}
}

struct Queued<T> {
    task: T,
    work: Work,
    deferred: Deferred,
}

/// Hands `task` to the host, and returns a promise that is resolved once it is complete. A Worker
/// that is being terminated can make no promise, and so queues nothing more.
///
/// # Safety
///
/// `env` must be that of the running callback.
pub unsafe fn queue<T: Task>(env: Env, task: T) -> Option<Value> {
    let mut promise = null_mut();
    let queued = Box::into_raw(try_box(Queued { task, work: null_mut(), deferred: null_mut() })?);
    // SAFETY: the results go to locals and to the box, which no thread has before it is queued.
    // From then on it is not touched until `complete`.
    unsafe {
        let (data, work) = (queued.cast(), &raw mut (*queued).work);
        if let Some(name) = name(env, "fleetcipher")
            && napi_create_promise(env, &raw mut (*queued).deferred, &mut promise) == OK
            && napi_create_async_work(env, null_mut(), name, run::<T>, complete::<T>, data, work)
                == OK
            && napi_queue_async_work(env, *work) == OK
        {
            return Some(promise);
        }
        drop(Box::from_raw(queued));
    }
    None
}

/// A name for the host's diagnostics.
///
/// # Safety
///
/// `env` must be that of the running callback.
pub unsafe fn name(env: Env, text: &str) -> Option<Value> {
    let mut name = null_mut();
    // SAFETY: the result goes to a local.
    let status =
        unsafe { napi_create_string_utf8(env, text.as_ptr().cast(), text.len(), &mut name) };
    (status == OK).then_some(name)
}

/// # Safety
///
/// `deferred` must be of `env`, and is not to be used again.
pub unsafe fn resolve(env: Env, deferred: Deferred) {
    let mut undefined = null_mut();
    // SAFETY: the caller's promise, and the result goes to a local.
    unsafe {
        napi_get_undefined(env, &mut undefined);
        napi_resolve_deferred(env, deferred, undefined);
    }
}

unsafe extern "C" fn run<T: Task>(_: Env, queued: *mut c_void) {
    // SAFETY: until this returns, no other thread has the task.
    unsafe { &mut (*queued.cast::<Queued<T>>()).task }.run();
}

unsafe extern "C" fn complete<T: Task>(env: Env, _: Status, queued: *mut c_void) {
    // SAFETY: `queue` gave up this box and made both handles. The host calls this once, when no
    // thread has the task.
    unsafe {
        let Queued { task, work, deferred } = *Box::from_raw(queued.cast::<Queued<T>>());
        napi_delete_async_work(env, work);
        task.complete(env);
        resolve(env, deferred);
    }
}
