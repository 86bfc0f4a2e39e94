#include "FleetcipherModule.h"

#include "FleetcipherEnvironment.h"

using fleetcipher::Environment;

extern "C" const facebook::jsi::Value *fleetcipher_napi_register_module_v1(
    Environment *env, const facebook::jsi::Value *exports);

namespace facebook::react {

FleetcipherModule::FleetcipherModule(std::shared_ptr<CallInvoker> invoker)
    : TurboModule(kModuleName, std::move(invoker)) {
  methodMap_["open"] = {0, open};
}

jsi::Value FleetcipherModule::open(jsi::Runtime &runtime, TurboModule &self, const jsi::Value *,
                                   size_t) {
  Environment &env = Environment::of(runtime, static_cast<FleetcipherModule &>(self).jsInvoker_);
  jsi::Object exports(runtime);
  exports.setProperty(runtime, "threads", static_cast<int>(env.pool.size()));
  return env.enter(
      [&] { return fleetcipher_napi_register_module_v1(&env, env.keep(std::move(exports))); });
}

} // namespace facebook::react
