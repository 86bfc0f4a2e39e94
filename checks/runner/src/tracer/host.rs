//! As much of Node-API and of the C library as the addon needs. Each of its imports is bound to the
//! function of that name here or in `system.rs`, or else to `napi_other` or `missing`.

use crate::space::{BLOCK_BYTES, BLOCKS, SPACE};
use core::ffi::{CStr, c_char};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use fleetcipher_cases::Target;
use fleetcipher_core::cpu::feature;

/// An argument, whose address is its handle. The handle of a result is the number itself.
#[derive(Clone, Copy)]
pub struct Value {
    pub start: *const u8,
    /// The length of an array, or else a number.
    pub length: usize,
}

pub type Callback = unsafe extern "C" fn(*mut Environment, *const Call) -> isize;

#[derive(Clone, Copy)]
pub struct Export {
    pub name: &'static [u8],
    pub callback: Callback,
    pub data: usize,
}

#[derive(Default)]
pub struct Environment {
    pub exports: [Option<Export>; 32],
    /// What the addon has asked a thread of the pool to do.
    pub work: Option<Work>,
    /// The callback of its one thread-safe function, and the context for that.
    report: Option<(Report, usize)>,
}

#[derive(Clone, Copy)]
pub struct Work {
    pub execute: unsafe extern "C" fn(*mut Environment, usize),
    pub complete: unsafe extern "C" fn(*mut Environment, i32, usize),
    pub data: usize,
}

type Report = unsafe extern "C" fn(*mut Environment, usize, usize, usize);

pub struct Call<'a> {
    pub arguments: &'a [Value],
    pub data: usize,
}

/// Defines C functions, which the linker keeps though nothing in this program calls them. Their
/// pointers must be as the C headers say.
macro_rules! imports {
    ($($(#[$doc:meta])* fn $name:ident($($argument:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        #[allow(unsafe_op_in_unsafe_fn)]
        unsafe extern "C" fn $name($($argument)*) $(-> $result)? $body
        core::arch::global_asm!(
            ".pushsection .data.kept, \"awR\"; .quad {}; .popsection", sym $name
        );
    )*};
}

const OK: i32 = 0;
const UINT8_ARRAY: i32 = 1;

imports! {
    fn napi_create_function(
        environment: &mut Environment, name: *const c_char, _: usize, callback: Callback, data: usize
    ) -> i32 {
        let place = environment.exports.iter_mut().find(|place| place.is_none()).expect("room");
        *place = Some(Export { name: CStr::from_ptr(name).to_bytes(), callback, data });
        OK
    }

    fn napi_get_cb_info(
        _: usize, call: &Call, count: &mut usize, values: *mut *const Value, _: usize,
        data: &mut usize
    ) -> i32 {
        for (index, value) in call.arguments.iter().take(*count).enumerate() {
            values.add(index).write(value);
        }
        (*count, *data) = (call.arguments.len(), call.data);
        OK
    }

    fn napi_get_arraybuffer_info(
        _: usize, value: &Value, start: &mut *const u8, length: &mut usize
    ) -> i32 {
        (*start, *length) = (value.start, value.length);
        OK
    }

    fn napi_get_typedarray_info(
        _: usize, value: &Value, kind: &mut i32, length: &mut usize, start: &mut *const u8
    ) -> i32 {
        (*kind, *start, *length) = (UINT8_ARRAY, value.start, value.length);
        OK
    }

    fn napi_is_arraybuffer(_: usize, _: usize, answer: &mut bool) -> i32 {
        *answer = true;
        OK
    }

    fn napi_get_value_uint32(_: usize, value: &Value, number: &mut u32) -> i32 {
        *number = value.length as u32;
        OK
    }

    fn napi_create_double(_: usize, number: f64, value: &mut isize) -> i32 {
        *value = number as isize;
        OK
    }

    fn napi_create_async_work(
        environment: &mut Environment, _: usize, _: usize,
        execute: unsafe extern "C" fn(*mut Environment, usize),
        complete: unsafe extern "C" fn(*mut Environment, i32, usize), data: usize
    ) -> i32 {
        assert!(environment.work.replace(Work { execute, complete, data }).is_none());
        OK
    }

    /// Its handle is the environment.
    fn napi_create_threadsafe_function(
        environment: *mut Environment, _: usize, _: usize, _: usize, _: usize, _: usize, _: usize,
        _: usize, context: usize, report: Report, handle: &mut *mut Environment
    ) -> i32 {
        ((*environment).report, *handle) = (Some((report, context)), environment);
        OK
    }

    fn napi_call_threadsafe_function(environment: *mut Environment, data: usize) -> i32 {
        let (report, context) = (*environment).report.expect("a thread-safe function");
        report(environment, 0, context, data);
        OK
    }

    fn napi_throw_type_error() {
        panic!("the addon refused its arguments");
    }

    fn napi_other() -> i32 {
        OK
    }

    fn missing() {
        panic!("the addon called a function that this host lacks");
    }

    /// The first free block. So the same calls get the same addresses each time.
    fn calloc(count: usize, size: usize) -> *mut u8 {
        let index = TAKEN.load(Relaxed).trailing_ones() as usize;
        assert!(index < BLOCKS && count * size <= BLOCK_BYTES, "the heap is too small");
        TAKEN.store(TAKEN.load(Relaxed) | 1 << index, Relaxed);
        let block = (&raw mut (*SPACE).heap[index]).cast::<u8>();
        block.write_bytes(0, count * size);
        block
    }

    fn free(block: usize) {
        let index = (block - (&raw const (*SPACE).heap).addr()) / BLOCK_BYTES;
        TAKEN.store(TAKEN.load(Relaxed) & !(1 << index), Relaxed);
    }

    fn mmap(_: usize, size: usize) -> *mut u8 {
        calloc(1, size)
    }

    fn munmap(block: usize) -> i32 {
        free(block);
        OK
    }

    fn madvise() -> i32 {
        OK
    }

    fn bzero(start: *mut u8, length: usize) {
        start.write_bytes(0, length);
    }

    fn memset_pattern16(start: *mut u8, pattern: &[u8; 16], length: usize) {
        (0..length).for_each(|index| start.add(index).write(pattern[index % 16]));
    }

    /// There is no vDSO.
    fn dlopen() -> usize {
        0
    }

    fn getauxval() -> u64 {
        CAPABILITIES.load(Relaxed)
    }
}

/// A bit for each block of the heap.
static TAKEN: AtomicU64 = AtomicU64::new(0);

/// Frees every block that `work` leaves behind.
pub fn with_own_heap(work: impl FnOnce()) {
    let before = TAKEN.load(Relaxed);
    work();
    TAKEN.store(before, Relaxed);
}

static CAPABILITIES: AtomicU64 = AtomicU64::new(0);

/// On Arm, the system says what the processor has: every extension, or for a target without AES none.
pub fn pretend(target: Target) {
    CAPABILITIES.store(if target.features & feature::AES == 0 { 0 } else { !0 }, Relaxed);
}
