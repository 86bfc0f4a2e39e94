//! One trip to a thread of the host's pool and back, with a promise of its end.

use crate::napi::*;
use crate::slots::try_box;
use alloc::boxed::Box;
use core::ffi::c_void;
use core::ptr::null_mut;

/// What a trip carries. It is made and dropped on the JavaScript thread.
///
/// # Safety
///
/// `run` must be sound on any other thread, while JavaScript goes on.
pub unsafe trait Errand {
    fn run(&mut self);
}

struct Trip<E> {
    errand: E,
    work: Work,
    deferred: Deferred,
}

/// Hands `errand` to the host, and returns a promise that settles once it has run and been dropped.
///
/// # Safety
///
/// `env` must be that of the running callback.
pub unsafe fn queue<E: Errand>(env: Env, errand: E) -> Option<Value> {
    const NAME: &str = "fleetcipher";
    let (mut name, mut promise) = (null_mut(), null_mut());
    let trip = Box::into_raw(try_box(Trip { errand, work: null_mut(), deferred: null_mut() })?);
    // SAFETY: the results go to locals and to the trip, which no thread has before it is queued.
    // From then on it is not touched until `complete`.
    unsafe {
        let (data, work) = (trip.cast(), &raw mut (*trip).work);
        if napi_create_string_utf8(env, NAME.as_ptr().cast(), NAME.len(), &mut name) == OK
            && napi_create_promise(env, &raw mut (*trip).deferred, &mut promise) == OK
            && napi_create_async_work(env, null_mut(), name, run::<E>, complete::<E>, data, work)
                == OK
            && napi_queue_async_work(env, *work) == OK
        {
            return Some(promise);
        }
        drop(Box::from_raw(trip));
    }
    None
}

unsafe extern "C" fn run<E: Errand>(_: Env, trip: *mut c_void) {
    // SAFETY: until this returns, no other thread has the errand.
    unsafe { &mut (*trip.cast::<Trip<E>>()).errand }.run();
}

unsafe extern "C" fn complete<E>(env: Env, _: Status, trip: *mut c_void) {
    let mut undefined = null_mut();
    // SAFETY: `queue` gave up this box and made both handles. The host calls this once, when no
    // thread has the trip.
    unsafe {
        let Trip { errand, work, deferred } = *Box::from_raw(trip.cast::<Trip<E>>());
        drop(errand);
        napi_delete_async_work(env, work);
        napi_get_undefined(env, &mut undefined);
        napi_resolve_deferred(env, deferred, undefined);
    }
}
