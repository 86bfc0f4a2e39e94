// The Node-API functions that the addon calls, over JSI, which Hermes has in their place. Each does
// as much of what `js_native_api.h` or `node_api.h` describes as the addon uses.
//
// Another library of the application may define Node-API too, so the release renames the addon's
// imports, and each name here has that prefix.

#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>

#include "FleetcipherEnvironment.h"

using namespace fleetcipher;

namespace {

/// Some values of `napi_status`.
enum Status : int {
  OK = 0,
  INVALID_ARG = 1,
  GENERIC_FAILURE = 9,
  PENDING_EXCEPTION = 10,
  CANNOT_RUN_JS = 23
};

constexpr int UINT8_ARRAY = 1;
constexpr size_t AUTO_LENGTH = SIZE_MAX;

const jsi::Value UNDEFINED;

struct CallbackInfo {
  const jsi::Value *arguments;
  size_t count;
  void *data;
};

struct AsyncWork {
  void (*execute)(Environment *, void *data);
  void (*complete)(Environment *, Status, void *data);
  void *data;
};

struct ThreadsafeFunction {
  Environment *env;
  void (*callJs)(Environment *, Handle function, void *context, void *data);
  void *context;
};

/// Runs `body`, which may use the runtime and may throw. It returns a status, or nothing for `OK`.
template <typename Body>
Status attempt(Environment *env, Body body) noexcept {
  if (env->isClosing) return CANNOT_RUN_JS;
  try {
    if constexpr (std::is_void_v<decltype(body(env->runtime))>)
      return body(env->runtime), OK;
    else
      return body(env->runtime);
  } catch (...) {
    env->pendingError = std::current_exception();
    return PENDING_EXCEPTION;
  }
}

Status give(Environment *env, jsi::Value value, Handle *result) {
  return attempt(env, [&](auto &) { *result = env->keep(std::move(value)); });
}

/// For the results that a caller may decline, by passing null.
template <typename T>
void setIfWanted(T *result, std::type_identity_t<T> value) {
  if (result) *result = value;
}

std::string toString(const char *text, size_t length) {
  return length == AUTO_LENGTH ? std::string(text) : std::string(text, length);
}

} // namespace

#pragma GCC visibility push(hidden)
extern "C" {

// Making values.

Status fleetcipher_napi_get_undefined(Environment *, Handle *result) {
  *result = &UNDEFINED;
  return OK;
}

Status fleetcipher_napi_get_boolean(Environment *env, bool value, Handle *result) {
  return give(env, value, result);
}

Status fleetcipher_napi_create_double(Environment *env, double value, Handle *result) {
  return give(env, value, result);
}

Status fleetcipher_napi_create_uint32(Environment *env, uint32_t value, Handle *result) {
  return give(env, static_cast<double>(value), result);
}

Status fleetcipher_napi_create_string_utf8(Environment *env, const char *text, size_t length,
                                           Handle *result) {
  return attempt(env, [&](jsi::Runtime &runtime) {
    *result = env->keep(jsi::String::createFromUtf8(runtime, toString(text, length)));
  });
}

Status fleetcipher_napi_set_named_property(Environment *env, Handle object, const char *name,
                                           Handle value) {
  if (!object || !value) return INVALID_ARG;
  return attempt(env, [&](jsi::Runtime &runtime) {
    object->asObject(runtime).setProperty(runtime, name, *value);
  });
}

// Reading values. Any value at all may arrive here.

Status fleetcipher_napi_get_value_uint32(Environment *, Handle value, uint32_t *result) {
  if (!value->isNumber()) return INVALID_ARG;
  // As JavaScript's `>>> 0`.
  double wrapped = std::fmod(value->getNumber(), 0x1p32);
  *result = std::isnan(wrapped) ? 0 : static_cast<uint32_t>(static_cast<int64_t>(wrapped));
  return OK;
}

/// The addon reads only the paths of temporary files, and React Native has none.
Status fleetcipher_napi_get_value_string_utf8(Environment *, Handle, char *, size_t, size_t *) {
  return INVALID_ARG;
}

Status fleetcipher_napi_is_arraybuffer(Environment *env, Handle value, bool *result) {
  return attempt(env, [&](jsi::Runtime &runtime) {
    *result = value->isObject() && value->getObject(runtime).isArrayBuffer(runtime);
  });
}

Status fleetcipher_napi_get_arraybuffer_info(Environment *env, Handle value, void **data,
                                             size_t *length) {
  return attempt(env, [&](jsi::Runtime &runtime) {
    if (!value->isObject()) return INVALID_ARG;
    jsi::Object object = value->getObject(runtime);
    if (!object.isArrayBuffer(runtime)) return INVALID_ARG;
    jsi::ArrayBuffer buffer = std::move(object).getArrayBuffer(runtime);
    bool isDetached = buffer.detached(runtime);
    setIfWanted(data, isDetached ? nullptr : buffer.data(runtime));
    setIfWanted(length, isDetached ? 0 : buffer.size(runtime));
    return OK;
  });
}

/// The addon takes no typed array but a `Uint8Array`. JSI reads its fields, and runs no getter.
Status fleetcipher_napi_get_typedarray_info(Environment *env, Handle value, int *kind,
                                            size_t *length, void **data, Handle *bufferResult,
                                            size_t *offsetResult) {
  return attempt(env, [&](jsi::Runtime &runtime) {
    if (!value->isObject()) return INVALID_ARG;
    jsi::Object object = value->getObject(runtime);
    if (!object.isUint8Array(runtime)) return INVALID_ARG;
    jsi::Uint8Array array = object.getUint8Array(runtime);
    jsi::ArrayBuffer buffer = array.buffer(runtime);
    bool isDetached = buffer.detached(runtime);
    size_t offset = isDetached ? 0 : array.byteOffset(runtime);
    setIfWanted(kind, UINT8_ARRAY);
    setIfWanted(length, isDetached ? 0 : array.byteLength(runtime));
    setIfWanted(data, isDetached ? nullptr : buffer.data(runtime) + offset);
    setIfWanted(offsetResult, offset);
    if (bufferResult) *bufferResult = env->keep(std::move(buffer));
    return OK;
  });
}

// Calls from JavaScript.

Status fleetcipher_napi_create_function(Environment *env, const char *name, size_t nameLength,
                                        Handle (*callback)(Environment *, CallbackInfo *),
                                        void *data, Handle *result) {
  auto call = [=](jsi::Runtime &, const jsi::Value &, const jsi::Value *arguments, size_t count) {
    CallbackInfo info{arguments, count, data};
    return env->enter([&] { return callback(env, &info); });
  };
  return attempt(env, [&](jsi::Runtime &runtime) {
    auto id = jsi::PropNameID::forUtf8(runtime, toString(name, nameLength));
    *result = env->keep(jsi::Function::createFromHostFunction(runtime, id, 0, call));
  });
}

Status fleetcipher_napi_get_cb_info(Environment *, CallbackInfo *info, size_t *count,
                                    Handle *arguments, Handle * /* this */, void **data) {
  for (size_t i = 0; i < *count; i++)
    arguments[i] = i < info->count ? &info->arguments[i] : &UNDEFINED;
  *count = info->count;
  setIfWanted(data, info->data);
  return OK;
}

Status fleetcipher_napi_throw_type_error(Environment *env, const char *code, const char *message) {
  if (env->pendingError) return PENDING_EXCEPTION;
  attempt(env, [&](jsi::Runtime &runtime) {
    jsi::Value error = runtime.createTypeError(jsi::String::createFromUtf8(runtime, message));
    error.asObject(runtime).setProperty(runtime, "code", code);
    throw jsi::JSError(runtime, std::move(error));
  });
  return OK;
}

// References, and promises. A `napi_deferred` is a reference to the function that resolves one.

Status fleetcipher_napi_create_reference(Environment *env, Handle value, uint32_t /* count */,
                                         Handle *result) {
  return attempt(env, [&](auto &) { *result = env->retain(*value); });
}

Status fleetcipher_napi_delete_reference(Environment *env, Handle reference) {
  env->release(reference);
  return OK;
}

Status fleetcipher_napi_create_promise(Environment *env, Handle *deferred, Handle *promise) {
  return attempt(env, [&](jsi::Runtime &runtime) {
    // The executor owns its share of this, in case a polyfill of `Promise` calls it late.
    auto resolve = std::make_shared<Handle>(nullptr);
    auto executor = [=](jsi::Runtime &, const jsi::Value &, const jsi::Value *arguments,
                        size_t count) {
      if (count > 0) *resolve = env->retain(arguments[0]);
      return jsi::Value();
    };
    auto id = jsi::PropNameID::forAscii(runtime, "executor");
    auto function = jsi::Function::createFromHostFunction(runtime, id, 1, executor);
    *promise = env->keep(env->promiseConstructor.callAsConstructor(runtime, function));
    *deferred = *resolve;
    // A promise keeps what its executor throws, as when the stack is full.
    return *deferred ? OK : CANNOT_RUN_JS;
  });
}

Status fleetcipher_napi_resolve_deferred(Environment *env, Handle deferred, Handle value) {
  Status status = attempt(env, [&](jsi::Runtime &runtime) {
    deferred->asObject(runtime).asFunction(runtime).call(runtime, *value);
  });
  env->release(deferred);
  return status;
}

// Other threads.

Status fleetcipher_napi_create_async_work(Environment *env, Handle /* resource */,
                                          Handle /* name */, decltype(AsyncWork::execute) execute,
                                          decltype(AsyncWork::complete) complete, void *data,
                                          AsyncWork **result) {
  return attempt(env, [&](auto &) { *result = new AsyncWork{execute, complete, data}; });
}

/// If the system refuses a thread, the addon fails the call that wanted it, with an error of its
/// own.
Status fleetcipher_napi_queue_async_work(Environment *env, AsyncWork *work) try {
  if (env->isClosing) return CANNOT_RUN_JS;
  env->pool.add([env, work] {
    work->execute(env, work->data);
    env->post([env, work] { work->complete(env, OK, work->data); });
  });
  return OK;
} catch (const std::exception &) {
  return GENERIC_FAILURE;
}

Status fleetcipher_napi_delete_async_work(Environment *, AsyncWork *work) {
  delete work;
  return OK;
}

/// Its queue has no bound, and it ends with the environment.
Status fleetcipher_napi_create_threadsafe_function(
    Environment *env, Handle /* function */, Handle /* resource */, Handle /* name */,
    size_t /* queueLimit */, size_t /* threads */, void *finalizeData,
    void (*finalize)(Environment *, void *data, void *context), void *context,
    decltype(ThreadsafeFunction::callJs) callJs, ThreadsafeFunction **result) {
  return attempt(env, [&](auto &) {
    auto function = std::make_shared<ThreadsafeFunction>(ThreadsafeFunction{env, callJs, context});
    env->cleanupHooks.push_back([=] {
      if (finalize) finalize(env, finalizeData, function->context);
    });
    *result = function.get();
  });
}

Status fleetcipher_napi_call_threadsafe_function(ThreadsafeFunction *function, void *data,
                                                 int /* mode */) {
  function->env->post([function, data] {
    // Without an environment, the addon only frees the data.
    Environment *env = function->env->isClosing ? nullptr : function->env;
    function->callJs(env, nullptr, function->context, data);
  });
  return OK;
}

// These say whether work keeps a process alive. An application lives on either way.
Status fleetcipher_napi_ref_threadsafe_function(Environment *, ThreadsafeFunction *) { return OK; }
Status fleetcipher_napi_unref_threadsafe_function(Environment *, ThreadsafeFunction *) {
  return OK;
}

Status fleetcipher_napi_add_env_cleanup_hook(Environment *env, void (*hook)(void *), void *data) {
  return attempt(env, [&](auto &) { env->cleanupHooks.push_back([=] { hook(data); }); });
}

} // extern "C"
#pragma GCC visibility pop
