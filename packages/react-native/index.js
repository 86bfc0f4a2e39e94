// Tells fleetcipher where the addon is. This is CommonJS, so that Jest need not transform it.

const { TurboModuleRegistry } = require('react-native');

/** fleetcipher calls this at first use. If it throws, `engine().skipped` has the message. */
globalThis[Symbol.for('fleetcipher.addon')] = () => {
  const turboModule = TurboModuleRegistry.get('Fleetcipher');
  if (turboModule) return turboModule.open();
  throw new Error(
    'this application was built without fleetcipher-react-native. Install its pods and build it ' +
      'again; in place of Expo Go, use a development build',
  );
};
