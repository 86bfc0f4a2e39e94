// React Native's preset has no `export * as`, so this cannot use ../../package/app/library.js.

import * as index from 'fleetcipher';
import * as _poly1305 from 'fleetcipher/_poly1305';
import * as _polyval from 'fleetcipher/_polyval';
import * as aegis from 'fleetcipher/aegis';
import * as aes from 'fleetcipher/aes';
import * as chacha from 'fleetcipher/chacha';
import * as ff1 from 'fleetcipher/ff1';
import * as hash from 'fleetcipher/hash';
import * as kdf from 'fleetcipher/kdf';
import * as keyring from 'fleetcipher/keyring';
import * as password from 'fleetcipher/password';
import * as salsa from 'fleetcipher/salsa';
import * as utils from 'fleetcipher/utils';

export const library = {
  ...index,
  _poly1305,
  _polyval,
  aegis,
  aes,
  chacha,
  ff1,
  hash,
  kdf,
  keyring,
  password,
  salsa,
  utils,
};
