// With these three, and no build.gradle, React Native's CLI and Expo link the module as pure C++.
module.exports = {
  dependency: {
    platforms: {
      android: {
        cxxModuleCMakeListsPath: 'CMakeLists.txt',
        cxxModuleCMakeListsModuleName: 'fleetcipher',
        cxxModuleHeaderName: 'FleetcipherModule',
      },
    },
  },
};
