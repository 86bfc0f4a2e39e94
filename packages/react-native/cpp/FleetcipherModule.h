#pragma once

#include <ReactCommon/TurboModule.h>

// The code that Gradle generates expects this namespace, and a class that is named as its header.
namespace facebook::react {

/// Its one method, `open()`, returns the addon's exports and `threads`, the size of the pool.
class FleetcipherModule : public TurboModule {
 public:
  static constexpr auto kModuleName = "Fleetcipher";

  explicit FleetcipherModule(std::shared_ptr<CallInvoker> invoker);

 private:
  static jsi::Value open(jsi::Runtime &runtime, TurboModule &self, const jsi::Value *, size_t);
};

} // namespace facebook::react
