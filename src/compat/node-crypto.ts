/** The symmetric part of `node:crypto`, on every host. @module */

import { pseudoRandomBytes, randomBytes, timingSafeEqual } from './node-crypto/bytes.js';
import {
  createCipheriv,
  createDecipher,
  createDecipheriv,
  getCiphers,
} from './node-crypto/create-cipher.js';
import { createHash, createHmac, hash } from './node-crypto/create-hash.js';
import { getHashes } from './node-crypto/hashes.js';
import { hkdf, hkdfSync, pbkdf2, pbkdf2Sync, scrypt, scryptSync } from './node-crypto/kdf.js';

export type * from './node-crypto/types.js';

export {
  createCipheriv,
  createDecipher,
  createDecipheriv,
  createHash,
  createHmac,
  getCiphers,
  getHashes,
  hash,
  hkdf,
  hkdfSync,
  pbkdf2,
  pbkdf2Sync,
  pseudoRandomBytes,
  randomBytes,
  scrypt,
  scryptSync,
  timingSafeEqual,
};

export default {
  createCipheriv,
  createDecipher,
  createDecipheriv,
  createHash,
  createHmac,
  getCiphers,
  getHashes,
  hash,
  hkdf,
  hkdfSync,
  pbkdf2,
  pbkdf2Sync,
  pseudoRandomBytes,
  randomBytes,
  scrypt,
  scryptSync,
  timingSafeEqual,
};
