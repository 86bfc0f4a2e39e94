//! What JavaScript cannot do for a temporary file.
//!
//! A Worker that is stopped runs no more of it. So `removeAtEnd(path)` lists a file for removal
//! when this thread's environment ends, and `forgetAtEnd(path)` takes it off the list.
//!
//! On Linux, `linkUnnamed("/proc/self/fd/N", path)` gives a name to a file that was opened with
//! `O_TMPFILE`, and tells whether it could. Node's `link` does not follow that symbolic link.

use crate::heap::try_box;
use crate::napi::*;
use crate::{arguments, export_function, refuse};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::ptr::null_mut;

/// A code unit of the system's paths.
#[cfg(not(windows))]
type Unit = u8;
#[cfg(windows)]
type Unit = u16;

#[cfg(not(windows))]
unsafe extern "C" {
    #[link_name = "unlink"]
    fn remove_file(path: *const core::ffi::c_char) -> i32;
}

#[cfg(windows)]
#[link(name = "kernel32", kind = "raw-dylib")]
unsafe extern "system" {
    #[link_name = "DeleteFileW"]
    fn remove_file(path: *const u16) -> i32;
}

#[cfg(not(windows))]
crate::runtime::host_functions! {
    pub fn napi_get_value_string_utf8(
        env: Env,
        value: Value,
        text: *mut u8,
        capacity: usize,
        length: *mut usize,
    ) -> Status;
}

#[cfg(windows)]
crate::runtime::host_functions! {
    pub fn napi_get_value_string_utf16(
        env: Env,
        value: Value,
        text: *mut u16,
        capacity: usize,
        length: *mut usize,
    ) -> Status;
}

#[cfg(not(windows))]
use napi_get_value_string_utf8 as get_string;
#[cfg(windows)]
use napi_get_value_string_utf16 as get_string;

/// The files of one environment. Each path ends in a zero.
type Paths = Vec<Vec<Unit>>;

/// The names that `src/formats/files/temporary.ts` makes, with `?` for a hex digit. No other file
/// can be made or removed, whatever the addon is passed.
const NAME: &[u8] = b".fleetcipher-????????????????.tmp";

fn is_temporary(path: &[Unit]) -> bool {
    let fits = |(&unit, &wanted): (&Unit, &u8)| match wanted {
        b'?' => char::from_u32(unit.into()).is_some_and(|digit| digit.is_ascii_hexdigit()),
        _ => u32::from(unit) == u32::from(wanted),
    };
    let name = path.last_chunk::<{ NAME.len() }>();
    !path.contains(&0) && name.is_some_and(|name| name.iter().zip(NAME).all(fits))
}

/// # Safety
///
/// `exports` must be a live handle of `env`.
pub unsafe fn export(env: Env, exports: Value) {
    let Some(paths) = try_box(Paths::new()) else { return };
    let paths = Box::into_raw(paths).cast();
    // SAFETY: the handles are the host's, and each callback takes its data to be `Paths`.
    unsafe {
        napi_add_env_cleanup_hook(env, remove_all, paths);
        export_function(env, exports, c"removeAtEnd", remove_at_end, paths);
        export_function(env, exports, c"forgetAtEnd", forget_at_end, paths);
        #[cfg(target_os = "linux")]
        export_function(env, exports, c"linkUnnamed", link_unnamed, null_mut());
    }
}

unsafe extern "C" fn remove_all(paths: *mut c_void) {
    // SAFETY: `export` gave up this box, and no JavaScript runs after the hook.
    for path in *unsafe { Box::from_raw(paths.cast::<Paths>()) } {
        // SAFETY: the path ends in a zero.
        unsafe { remove_file(path.as_ptr().cast()) };
    }
}

unsafe extern "C" fn remove_at_end(env: Env, info: CallbackInfo) -> Value {
    // SAFETY: the host passes the environment and the details of this call.
    unsafe { serve(env, info, |paths, path| paths.try_reserve(1).ok().map(|()| paths.push(path))) }
}

unsafe extern "C" fn forget_at_end(env: Env, info: CallbackInfo) -> Value {
    let forget = |paths: &mut Paths, path| {
        paths.retain(|listed| *listed != path);
        Some(())
    };
    // SAFETY: the host passes the environment and the details of this call.
    unsafe { serve(env, info, forget) }
}

#[cfg(target_os = "linux")]
unsafe extern "C" fn link_unnamed(env: Env, info: CallbackInfo) -> Value {
    const AT_FDCWD: i32 = -100;
    const AT_SYMLINK_FOLLOW: i32 = 0x400;
    unsafe extern "C" {
        fn linkat(from_dir: i32, from: *const u8, to_dir: i32, to: *const u8, flags: i32) -> i32;
    }

    let mut result = null_mut();
    // SAFETY: the host passes the environment and the details of this call. Both paths end in a zero.
    unsafe {
        let paths = arguments::arguments(env, info).and_then(|([from, to], _, _)| {
            Some((terminated_string(env, from)?, terminated_string(env, to)?))
        });
        match paths {
            Some((from, to))
                if from.starts_with(b"/proc/self/fd/") && is_temporary(&to[..to.len() - 1]) =>
            {
                let status =
                    linkat(AT_FDCWD, from.as_ptr(), AT_FDCWD, to.as_ptr(), AT_SYMLINK_FOLLOW);
                napi_get_boolean(env, status == 0, &mut result);
            }
            _ => refuse(env),
        }
    }
    result
}

/// Gives `body` the list, and the path that was passed. Throws if that is not a temporary file's.
///
/// # Safety
///
/// `env` and `info` must be those of a running callback that `export` made.
unsafe fn serve(
    env: Env,
    info: CallbackInfo,
    body: impl FnOnce(&mut Paths, Vec<Unit>) -> Option<()>,
) -> Value {
    // SAFETY: the handles are this call's, and its data is this thread's list. No JavaScript runs
    // while that is borrowed.
    unsafe {
        arguments::arguments(env, info)
            .and_then(|([value], _, paths)| {
                let path = terminated_string(env, value)?;
                is_temporary(path.split_last()?.1).then(|| body(&mut *paths.cast(), path))?
            })
            .unwrap_or_else(|| refuse(env));
    }
    null_mut()
}

/// The code units of a string, and a zero.
///
/// # Safety
///
/// `value` must be a live handle of `env`.
unsafe fn terminated_string(env: Env, value: Value) -> Option<Vec<Unit>> {
    let (mut text, mut length) = (Vec::new(), 0);
    // SAFETY: the first call only measures, and the second is told how much room there is.
    unsafe {
        (get_string(env, value, null_mut(), 0, &mut length) == OK).then_some(())?;
        text.try_reserve_exact(length + 1).ok()?;
        text.resize(length + 1, 0);
        (get_string(env, value, text.as_mut_ptr(), text.len(), &mut length) == OK).then_some(text)
    }
}
