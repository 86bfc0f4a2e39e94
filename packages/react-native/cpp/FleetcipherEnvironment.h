#pragma once

#include <ReactCommon/CallInvoker.h>
#include <jsi/jsi.h>

#include <exception>
#include <memory>
#include <unordered_map>
#include <utility>

#include "FleetcipherPool.h"

namespace fleetcipher {

namespace jsi = facebook::jsi;
using facebook::react::CallInvoker;

/// A `napi_value`. It lasts until the addon returns from the call in which it was made.
using Handle = const jsi::Value *;

/// A `napi_env`: all that the addon has in one JavaScript runtime.
///
/// The runtime owns it, and Hermes destroys it before any object of JavaScript's. So at a reload
/// the pool stops while the arrays that it writes to still exist. A TurboModule's destructor, or a
/// `LongLivedObject`'s, would run among the finalizers that free those arrays.
class Environment : public std::enable_shared_from_this<Environment> {
 public:
  /// The runtime's environment, which the first call makes.
  static Environment &of(jsi::Runtime &runtime, std::shared_ptr<CallInvoker> invoker);

  Environment(jsi::Runtime &runtime, std::shared_ptr<CallInvoker> invoker);
  ~Environment();

  /// Calls the addon. Gives the value of the handle that it returns, or throws `pendingError`.
  template <typename Call>
  jsi::Value enter(Call call) {
    size_t outerHandles = handles_.size();
    Handle handle = call();
    jsi::Value result = handle ? jsi::Value(runtime, *handle) : jsi::Value();
    handles_.resize(outerHandles);
    if (pendingError) std::rethrow_exception(std::exchange(pendingError, nullptr));
    return result;
  }

  Handle keep(jsi::Value value) { return &handles_.emplace_back(std::move(value)); }

  /// A handle that lasts until `release`, or else as long as the environment.
  Handle retain(const jsi::Value &value);
  void release(Handle reference) { references_.erase(reference); }

  /// From any thread, leaves a call of the addon for the JavaScript thread. It runs exactly once:
  /// if the runtime ends first, it runs then, with `isClosing` set.
  void post(Task task);

  jsi::Runtime &runtime;
  /// As it was at the start, so that no later replacement runs inside a call of the addon.
  const jsi::Function promiseConstructor;
  Pool pool;
  std::vector<Task> cleanupHooks;
  /// C++ exceptions cannot pass through Rust, so one waits here until the addon has returned.
  std::exception_ptr pendingError;
  /// Once set, no JavaScript may run.
  bool isClosing = false;

 private:
  Task takePosted();

  const std::shared_ptr<CallInvoker> invoker_;
  /// A deque's elements stay in place as it grows.
  std::deque<jsi::Value> handles_;
  std::unordered_map<Handle, std::unique_ptr<jsi::Value>> references_;
  std::mutex postedMutex_;
  std::deque<Task> posted_;
};

} // namespace fleetcipher
