// The shape of the standalone script's global. Half of the paths have `.js`, to try both spellings.

export * from 'fleetcipher';
export * as _poly1305 from 'fleetcipher/_poly1305';
export * as _polyval from 'fleetcipher/_polyval.js';
export * as aegis from 'fleetcipher/aegis';
export * as aes from 'fleetcipher/aes.js';
export * as age from 'fleetcipher/age';
export * as chacha from 'fleetcipher/chacha.js';
export * as ff1 from 'fleetcipher/ff1';
export * as hash from 'fleetcipher/hash.js';
export * as kdf from 'fleetcipher/kdf';
export * as keyring from 'fleetcipher/keyring.js';
export * as password from 'fleetcipher/password';
export * as salsa from 'fleetcipher/salsa.js';
export * as stream from 'fleetcipher/stream';
export * as utils from 'fleetcipher/utils.js';
