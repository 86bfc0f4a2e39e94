// Registers the module by the names that the autolinkers report.

#include <FleetcipherModule.h>
#include <ReactCommon/CxxTurboModuleUtils.h>

namespace facebook::react {

__attribute__((constructor)) static void onLoad() {
  registerCxxModuleToGlobalModuleMap(FleetcipherModule::kModuleName, [](auto invoker) {
    return std::make_shared<FleetcipherModule>(invoker);
  });
}

} // namespace facebook::react
