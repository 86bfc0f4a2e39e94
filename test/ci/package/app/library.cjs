// As library.js, with the other spelling of each path.

module.exports = {
  ...require('fleetcipher'),
  _poly1305: require('fleetcipher/_poly1305.js'),
  _polyval: require('fleetcipher/_polyval'),
  aegis: require('fleetcipher/aegis.js'),
  aes: require('fleetcipher/aes'),
  age: require('fleetcipher/age.js'),
  chacha: require('fleetcipher/chacha'),
  ff1: require('fleetcipher/ff1.js'),
  hash: require('fleetcipher/hash'),
  kdf: require('fleetcipher/kdf.js'),
  keyring: require('fleetcipher/keyring'),
  password: require('fleetcipher/password.js'),
  salsa: require('fleetcipher/salsa'),
  stream: require('fleetcipher/stream.js'),
  utils: require('fleetcipher/utils'),
};
