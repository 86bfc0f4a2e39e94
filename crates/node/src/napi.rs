//! The Node-API functions that the addon calls, as `js_native_api.h` declares them.

use core::ffi::{c_char, c_void};

pub type Env = *mut c_void;
pub type Value = *mut c_void;
pub type CallbackInfo = *mut c_void;
pub type Callback = unsafe extern "C" fn(Env, CallbackInfo) -> Value;
pub type Reference = *mut c_void;
pub type Deferred = *mut c_void;
pub type Work = *mut c_void;
pub type ThreadsafeFunction = *mut c_void;

pub type Status = i32;
pub const OK: Status = 0;

/// `napi_tsfn_nonblocking`.
pub const NONBLOCKING: i32 = 0;

/// `napi_uint8_array`.
pub const UINT8_ARRAY: i32 = 1;

crate::runtime::host_functions! {
    pub fn napi_get_cb_info(
        env: Env,
        info: CallbackInfo,
        count: *mut usize,
        arguments: *mut Value,
        this: *mut Value,
        data: *mut *mut c_void,
    ) -> Status;
    pub fn napi_get_arraybuffer_info(
        env: Env,
        buffer: Value,
        data: *mut *mut c_void,
        length: *mut usize,
    ) -> Status;
    pub fn napi_get_typedarray_info(
        env: Env,
        array: Value,
        kind: *mut i32,
        length: *mut usize,
        data: *mut *mut c_void,
        buffer: *mut Value,
        offset: *mut usize,
    ) -> Status;
    pub fn napi_create_function(
        env: Env,
        name: *const c_char,
        name_length: usize,
        callback: Callback,
        data: *mut c_void,
        result: *mut Value,
    ) -> Status;
    pub fn napi_create_string_utf8(
        env: Env,
        text: *const c_char,
        length: usize,
        result: *mut Value,
    ) -> Status;
    pub fn napi_create_uint32(env: Env, number: u32, result: *mut Value) -> Status;
    pub fn napi_set_named_property(
        env: Env,
        object: Value,
        name: *const c_char,
        value: Value,
    ) -> Status;
    pub fn napi_throw_type_error(env: Env, code: *const c_char, message: *const c_char) -> Status;
    pub fn napi_get_value_uint32(env: Env, value: Value, result: *mut u32) -> Status;
    pub fn napi_get_boolean(env: Env, value: bool, result: *mut Value) -> Status;
    pub fn napi_get_undefined(env: Env, result: *mut Value) -> Status;
    pub fn napi_is_arraybuffer(env: Env, value: Value, result: *mut bool) -> Status;
    pub fn napi_create_reference(
        env: Env,
        value: Value,
        count: u32,
        result: *mut Reference,
    ) -> Status;
    pub fn napi_delete_reference(env: Env, reference: Reference) -> Status;
    pub fn napi_create_promise(env: Env, deferred: *mut Deferred, promise: *mut Value) -> Status;
    pub fn napi_resolve_deferred(env: Env, deferred: Deferred, value: Value) -> Status;
    pub fn napi_create_async_work(
        env: Env,
        resource: Value,
        name: Value,
        execute: unsafe extern "C" fn(Env, *mut c_void),
        complete: unsafe extern "C" fn(Env, Status, *mut c_void),
        data: *mut c_void,
        result: *mut Work,
    ) -> Status;
    pub fn napi_queue_async_work(env: Env, work: Work) -> Status;
    pub fn napi_delete_async_work(env: Env, work: Work) -> Status;
    pub fn napi_create_threadsafe_function(
        env: Env,
        function: Value,
        resource: Value,
        name: Value,
        queue_limit: usize,
        threads: usize,
        finalize_data: *mut c_void,
        finalize: *mut c_void,
        context: *mut c_void,
        call_js: unsafe extern "C" fn(Env, Value, *mut c_void, *mut c_void),
        result: *mut ThreadsafeFunction,
    ) -> Status;
    pub fn napi_call_threadsafe_function(
        function: ThreadsafeFunction,
        data: *mut c_void,
        mode: i32,
    ) -> Status;
    pub fn napi_ref_threadsafe_function(env: Env, function: ThreadsafeFunction) -> Status;
    pub fn napi_unref_threadsafe_function(env: Env, function: ThreadsafeFunction) -> Status;
    pub fn napi_add_env_cleanup_hook(
        env: Env,
        hook: unsafe extern "C" fn(*mut c_void),
        data: *mut c_void,
    ) -> Status;
}
