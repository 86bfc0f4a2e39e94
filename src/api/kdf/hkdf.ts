// HKDF (RFC 5869), written once over HMAC.

import { EMPTY } from '../../base/bytes.js';
import { overLimit, wrongValue } from '../../base/errors.js';
import type { HashFunction } from '../../engine/kernels/hash.js';
import { digest } from '../../engine/sync/hashing.js';
import { checkBytes, checkInteger } from '../check.js';
import type { Bytes } from '../types.js';

/** Section 2.2. No salt is a salt of zeros, which is the same HMAC key as an empty one. */
export function extract(hash: HashFunction, ikm: unknown, salt: unknown): Bytes {
  const prk = new Uint8Array(hash.outputLen);
  return digest(hash, checkBytes(salt ?? EMPTY, 'salt'), checkBytes(ikm, 'ikm'), prk);
}

/** Section 2.3: `T(i) = HMAC(PRK, T(i - 1) | info | i)`, where `T(0)` is empty. */
export function expand(hash: HashFunction, prk: unknown, info: unknown, length: unknown): Bytes {
  const { outputLen } = hash;
  const key = checkBytes(prk, 'prk');
  if (key.length < outputLen) throw wrongValue('prk', `at least ${outputLen} bytes`, key.length);
  const context = checkBytes(info ?? EMPTY, 'info');
  const okmLength = checkInteger(length, 'length');
  if (okmLength > 255 * outputLen) throw overLimit('length', 255 * outputLen, okmLength);

  const okm = new Uint8Array(okmLength);
  const message = new Uint8Array(outputLen + context.length + 1);
  message.set(context, outputLen);
  const t = new Uint8Array(outputLen);
  for (let i = 1, at = 0; at < okm.length; i++) {
    message[message.length - 1] = i;
    digest(hash, key, i === 1 ? message.slice(outputLen) : message, t);
    message.set(t);
    for (let j = 0; j < outputLen && at < okm.length; j++) okm[at++] = t[j];
  }
  t.fill(0);
  message.fill(0);
  return okm;
}
