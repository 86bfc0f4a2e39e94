// Registers the module as the application starts. On Android, Gradle generates the code for that.

#import <Foundation/Foundation.h>
#import <ReactCommon/CxxTurboModuleUtils.h>

#import "../cpp/FleetcipherModule.h"

using namespace facebook::react;

@interface FleetcipherRegistration : NSObject
@end

@implementation FleetcipherRegistration

+ (void)load {
  registerCxxModuleToGlobalModuleMap(FleetcipherModule::kModuleName, [](auto invoker) {
    return std::make_shared<FleetcipherModule>(invoker);
  });
}

@end
