// What a bundle gets for `react-native`. The real index would bring every component with it.

// biome-ignore lint/suspicious/noReactNativeDeepImports: this stands in for the index
export const TurboModuleRegistry = require('react-native/Libraries/TurboModule/TurboModuleRegistry');
