// HKDF (RFC 5869). The js engine's is that of @noble/hashes, like its hashes.

import { EMPTY, wipedAfter } from '../../base/bytes.js';
import { overLimit, wrongValue } from '../../base/errors.js';
import { KEY, SHA256, START, XOR } from '../../engine/abi.js';
import { digest, isPortable } from '../../engine/hash.js';
import { type HashFunction, HKDF_SHA256 } from '../../engine/kernels/hash.js';
import { operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { expandPortable, hkdfPortable } from '../../portable/hash.js';
import { checkBytes, checkInteger } from '../check.js';
import type { Bytes } from '../types.js';

/** The longest PRK and info that the core's kernel takes: a frame's key and its nonce. */
const KERNEL_ROOM = 64;

function checkLength({ outputLen }: HashFunction, value: unknown): number {
  const length = checkInteger(value, 'length');
  if (length > 255 * outputLen) throw overLimit('length', 255 * outputLen, length);
  return length;
}

export function extractAndExpand(
  hash: HashFunction,
  givenIkm: unknown,
  givenSalt: unknown,
  givenInfo: unknown,
  givenLength: unknown,
): Bytes {
  // No salt is a salt of zeros (section 2.2), which is the same HMAC key as an empty one.
  const [ikm, salt] = [checkBytes(givenIkm, 'ikm'), checkBytes(givenSalt ?? EMPTY, 'salt')];
  const [info, length] = [checkBytes(givenInfo ?? EMPTY, 'info'), checkLength(hash, givenLength)];
  if (isPortable(hash)) return hkdfPortable(hash.portable, ikm, salt, info, length) as Bytes;
  const prk = digest(hash, salt, ikm, new Uint8Array(hash.outputLen));
  return wipedAfter(prk, () => expandInCore(hash, prk, info, length));
}

export function expand(
  hash: HashFunction,
  givenPrk: unknown,
  givenInfo: unknown,
  givenLength: unknown,
): Bytes {
  const { outputLen } = hash;
  const prk = checkBytes(givenPrk, 'prk');
  if (prk.length < outputLen) throw wrongValue('prk', `at least ${outputLen} bytes`, prk.length);
  const [info, length] = [checkBytes(givenInfo ?? EMPTY, 'info'), checkLength(hash, givenLength)];
  if (isPortable(hash)) return expandPortable(hash.portable, prk, info, length) as Bytes;
  return expandInCore(hash, prk, info, length);
}

/** Section 2.3: `T(i) = HMAC(PRK, T(i - 1) | info | i)`, where `T(0)` is empty. */
function expandInCore(
  hash: HashFunction,
  prk: Uint8Array,
  info: Uint8Array,
  length: number,
): Bytes {
  const okm = new Uint8Array(length);
  if (hash.id === SHA256.id && Math.max(prk.length, info.length) <= KERNEL_ROOM) {
    perform(operation(HKDF_SHA256, KEY | START | XOR, prk, info, okm, okm));
    return okm;
  }
  const { outputLen } = hash;
  const message = new Uint8Array(outputLen + info.length + 1);
  message.set(info, outputLen);
  const t = new Uint8Array(outputLen);
  for (let i = 1, at = 0; at < length; i++) {
    message[message.length - 1] = i;
    digest(hash, prk, i === 1 ? message.slice(outputLen) : message, t);
    message.set(t);
    for (let j = 0; j < outputLen && at < length; j++) okm[at++] = t[j];
  }
  t.fill(0);
  message.fill(0);
  return okm;
}
