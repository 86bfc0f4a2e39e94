// Input past each stated limit. Strings from `repeat` and arrays of zeros take no memory until they
// are read or copied, and the streams never end.

import { library } from '../support/ciphers.js';
import { MIB } from './meters.js';
import { key, openArmor, shortArmor } from './shapes.js';

const [{ keyring }, { verifyPassword, needsRehash }, adapter, { decryptSalted }] =
  await Promise.all(
    ['keyring', 'password', 'compat/node-crypto', 'compat/openssl-enc'].map(library),
  );

const ring = keyring({ 1: key });
const LONG = 500 * MIB;

/** @param {string | Uint8Array} start @param {string} filler */
function* endless(start, filler) {
  yield Buffer.from(start);
  for (const piece = Buffer.alloc(2 ** 16, filler); ; ) yield piece;
}

/** @param {string} costs */
const stored = (costs) => `$argon2id$v=19$${costs}$${'A'.repeat(22)}$${'A'.repeat(43)}`;
const AGE_HEADER = 'age-encryption.org/v1\n-> scrypt ';

/** The code of each refusal, and the call. @type {Record<string, [string, () => unknown]>} */
export const LIMITS = {
  'a token': ['ERR_LIMIT', () => ring.openText(' '.repeat(LONG))],
  "a token's content": ['ERR_LIMIT', () => ring.sealText('a'.repeat(LONG))],
  'the text of a key': ['ERR_INVALID_ARGUMENT', () => keyring({ 1: ' '.repeat(LONG) })],
  'a password string': ['ERR_LIMIT', () => verifyPassword('\0'.repeat(LONG), 'p')],
  'a password string, for needsRehash': ['ERR_LIMIT', () => needsRehash('$'.repeat(LONG))],
  ...Object.fromEntries(
    ['m=1048577,t=1,p=1', 'm=8,t=1025,p=1', 'm=2048,t=1,p=256', 'm=1048576,t=9,p=1'].map(
      (costs) => [`the costs ${costs}`, ['ERR_LIMIT', () => verifyPassword(stored(costs), 'p')]],
    ),
  ),
  decryptSalted: ['ERR_LIMIT', () => decryptSalted('p', new Uint8Array(2 ** 30 + 1))],
  'a derived key': ['ERR_LIMIT', () => adapter.pbkdf2Sync('p', 's', 1, 512 * MIB, 'sha256')],
  "scrypt's memory": [
    'ERR_LIMIT',
    () => adapter.scryptSync('p', 's', 32, { N: 2 ** 22, maxmem: 2 ** 40 }),
  ],
  'white space before lenient armor': ['ERR_FORMAT', () => openArmor(endless('', ' '))],
  'a line before lenient armor': ['ERR_FORMAT', () => openArmor(endless('', 'A'))],
  'white space after lenient armor': ['ERR_LIMIT', () => openArmor(endless(shortArmor, '\n'))],
  'white space before strict armor': ['ERR_LIMIT', () => openArmor(endless('', ' '), false)],
  'a line of strict armor': [
    'ERR_FORMAT',
    () => openArmor(endless(shortArmor.subarray(0, 80), 'A'), false),
  ],
  'an age header': ['ERR_LIMIT', () => openArmor(endless(AGE_HEADER, 'A'))],
  'an age header in lenient armor': [
    'ERR_LIMIT',
    () => openArmor(endless(btoa(`${AGE_HEADER}A`), 'QUFB')),
  ],
};
