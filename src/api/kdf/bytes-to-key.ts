// OpenSSL's EVP_BytesToKey with a count of 1, as `openssl enc`, crypto-js and Node's `createCipher`
// use it. One hash stands between a guess and the key, so it is here only to read old data.

import { md5 } from '@noble/hashes/legacy.js';
import { beginPortable, type PortableHash } from '../../portable/hash.js';
import type { Bytes } from '../types.js';

/** No engine has a kernel for it. */
export const MD5: PortableHash = md5;

/**
 * The first `length` bytes of `D(1) | D(2) | ...`, where `D(i) = hash(D(i - 1) | password | salt)`
 * and `D(0)` is empty. A cipher takes its key from the start, and its IV from what follows.
 * `salt` is empty where there is none. The caller checks the arguments and wipes the result.
 */
export function bytesToKey(
  hash: PortableHash,
  password: Uint8Array,
  salt: Uint8Array,
  length: number,
): Bytes {
  const derived = new Uint8Array(length);
  const d = new Uint8Array(hash.outputLen);
  for (let at = 0; at < length; at += d.length) {
    const state = beginPortable(hash, undefined);
    if (at > 0) state.update(d);
    state.update(password);
    state.update(salt);
    state.digestInto(d);
    state.destroy();
    derived.set(d.subarray(0, length - at), at);
  }
  d.fill(0);
  return derived;
}
