const { generateKey, seal } = require('fleetcipher');

seal(generateKey(), new Uint8Array(64));
