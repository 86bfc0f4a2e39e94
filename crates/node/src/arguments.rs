//! From JavaScript values to checked ranges of memory. Any value at all may arrive here.

use crate::napi::*;
use core::ffi::c_void;
use core::ptr::null_mut;
use fleetcipher_core::frame::{Frame, step};
use fleetcipher_core::memory::Data;

/// Memory of JavaScript's. It stays valid until JavaScript next runs.
#[derive(Clone, Copy)]
pub struct Region {
    pub start: *mut u8,
    pub len: usize,
}

impl Region {
    pub const EMPTY: Self = Self { start: null_mut(), len: 0 };

    /// As much as it has of the `len` bytes from `at`.
    pub fn part(self, at: usize, len: usize) -> Self {
        let at = at.min(self.len);
        Self { start: self.start.wrapping_add(at), len: len.min(self.len - at) }
    }

    pub fn overlaps(self, other: Region) -> bool {
        let (a, b) = (self.start.addr(), other.start.addr());
        self.len != 0 && other.len != 0 && a < b + other.len && b < a + self.len
    }
}

/// The first `N` arguments of a call, with `undefined` for missing ones, how many were passed, and
/// the data that the function was exported with.
///
/// # Safety
///
/// `env` and `info` must be those of the running callback.
pub unsafe fn arguments<const N: usize>(
    env: Env,
    info: CallbackInfo,
) -> Option<([Value; N], usize, *mut c_void)> {
    let (mut values, mut count, mut data) = ([null_mut(); N], N, null_mut());
    // SAFETY: `values` has room for `count` entries.
    let status = unsafe {
        napi_get_cb_info(env, info, &mut count, values.as_mut_ptr(), null_mut(), &mut data)
    };
    (status == OK).then_some((values, count, data))
}

/// # Safety
///
/// `value` must be a live handle of `env`.
pub unsafe fn number(env: Env, value: Value) -> Option<u32> {
    let mut number = 0;
    // SAFETY: the pointer is to a local, and a value of another type gives an error status.
    (unsafe { napi_get_value_uint32(env, value, &mut number) } == OK).then_some(number)
}

/// The memory of a `Uint8Array`.
///
/// # Safety
///
/// `value` must be a live handle of `env`.
pub unsafe fn bytes(env: Env, value: Value) -> Option<Region> {
    let (mut kind, mut len, mut start, none) = (0, 0, null_mut(), null_mut());
    // SAFETY: the pointers are to locals, and a value of another type gives an error status.
    let status = unsafe {
        napi_get_typedarray_info(env, value, &mut kind, &mut len, &mut start, none, null_mut())
    };
    let is_bytes = status == OK && kind == UINT8_ARRAY && (len == 0 || !start.is_null());
    is_bytes.then_some(Region { start: start.cast(), len })
}

/// The memory of an `ArrayBuffer` that has the size and the alignment of a frame. The core borrows
/// it, so it may not be shared, though Bun and recent versions of Node give the address of either.
///
/// # Safety
///
/// `value` must be a live handle of `env`.
pub unsafe fn frame(env: Env, value: Value) -> Option<Region> {
    let (mut len, mut start, mut is_ordinary) = (0, null_mut(), false);
    // SAFETY: the pointers are to locals, and a value of another type gives an error status.
    let status = unsafe {
        napi_is_arraybuffer(env, value, &mut is_ordinary);
        napi_get_arraybuffer_info(env, value, &mut start, &mut len)
    };
    let fits = len == size_of::<Frame>() && !start.is_null() && start.cast::<Frame>().is_aligned();
    (status == OK && is_ordinary && fits).then_some(Region { start: start.cast(), len })
}

/// Pairs an input with its output, if `steps` can safely run on them.
///
/// # Safety
///
/// Both regions must stay valid for `'a`, with no reference pointing into them.
pub unsafe fn data<'a>(steps: u32, input: Region, output: Region) -> Option<Data<'a>> {
    let output = if steps & step::WRITES != 0 { output } else { input };
    let is_shifted = input.start != output.start && input.overlaps(output);
    // SAFETY: the regions are valid and of one length.
    (output.len == input.len && !is_shifted)
        .then(|| unsafe { Data::from_raw(input.start, output.start, input.len) })
}
