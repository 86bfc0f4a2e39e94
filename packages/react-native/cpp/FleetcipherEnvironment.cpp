#include "FleetcipherEnvironment.h"

namespace fleetcipher {

Environment &Environment::of(jsi::Runtime &runtime, std::shared_ptr<CallInvoker> invoker) {
  static constexpr jsi::UUID key{0x6f1c2a94, 0x3be7, 0x4d05, 0x9a61, 0xc48e07d2b35f};
  if (!runtime.getRuntimeData(key)) {
    runtime.setRuntimeData(key, std::make_shared<Environment>(runtime, std::move(invoker)));
  }
  return *static_cast<Environment *>(runtime.getRuntimeData(key).get());
}

Environment::Environment(jsi::Runtime &runtime, std::shared_ptr<CallInvoker> invoker)
    : runtime(runtime),
      promiseConstructor(runtime.global().getPropertyAsFunction(runtime, "Promise")),
      invoker_(std::move(invoker)) {}

// The order is Node's: work ends and is completed, and then the hooks run, the newest first.
Environment::~Environment() {
  isClosing = true;
  pool.finish();
  while (Task task = takePosted()) task();
  for (auto hook = cleanupHooks.rbegin(); hook != cleanupHooks.rend(); hook++) (*hook)();
}

Handle Environment::retain(const jsi::Value &value) {
  auto copy = std::make_unique<jsi::Value>(runtime, value);
  Handle reference = copy.get();
  references_.emplace(reference, std::move(copy));
  return reference;
}

void Environment::post(Task task) {
  {
    std::lock_guard lock(postedMutex_);
    posted_.push_back(std::move(task));
  }
  // React Native drops what it has not run by a reload, so it gets a reminder and not the task.
  invoker_->invokeAsync([weak = weak_from_this()](jsi::Runtime &) {
    if (auto env = weak.lock()) env->enter([&] { return env->takePosted()(), nullptr; });
  });
}

Task Environment::takePosted() {
  std::lock_guard lock(postedMutex_);
  if (posted_.empty()) return nullptr;
  Task task = std::move(posted_.front());
  posted_.pop_front();
  return task;
}

} // namespace fleetcipher
