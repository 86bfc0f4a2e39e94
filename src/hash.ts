/** SHA-1, SHA-2, BLAKE2b and HMAC: at once, in pieces, or without blocking. @module */

import { checkBytes, checkNoSurplus, outputFor, signalOf } from './api/check.js';
import { defineBlake2b } from './api/hash/blake2b.js';
import { checkHash, createHasher, defineHash } from './api/hash/hash.js';
import type { AnyHash, Blake2b, Hash, Hmac } from './api/hash/types.js';
import type { AsyncOptions, Bytes } from './api/types.js';
import { digestAsync } from './engine/async/digest.js';
import { digest } from './engine/hash.js';
import { SHA1, SHA224, SHA256, SHA384, SHA512 } from './engine/kernels/hash.js';

export type { AnyHash, Blake2b, Blake2bOptions, Hash, Hasher, Hmac } from './api/hash/types.js';
export { verifyHmac } from './api/hash/verify.js';

/** SHA-1, for formats that need it. Collisions can be made, so sign and name nothing with it. */
export const sha1: Hash = /* @__PURE__ */ defineHash(SHA1);

/** SHA-224 (FIPS 180-4), with a 28-byte digest. */
export const sha224: Hash = /* @__PURE__ */ defineHash(SHA224);

/**
 * SHA-256 (FIPS 180-4), with a 32-byte digest.
 *
 * @example
 * const digest = sha256(data);
 * const same = sha256.create().update(data).digest();
 */
export const sha256: Hash = /* @__PURE__ */ defineHash(SHA256);

/** SHA-384 (FIPS 180-4), with a 48-byte digest. */
export const sha384: Hash = /* @__PURE__ */ defineHash(SHA384);

/** SHA-512 (FIPS 180-4), with a 64-byte digest. */
export const sha512: Hash = /* @__PURE__ */ defineHash(SHA512);

/**
 * BLAKE2b (RFC 7693), with a digest of 1 to 64 bytes. With a key it is a MAC.
 *
 * @example
 * const digest = blake2b(data);
 * const tag = blake2b.create({ key, dkLen: 32 }).update(data).digest();
 */
export const blake2b: Blake2b = /* @__PURE__ */ defineBlake2b();

/**
 * HMAC (RFC 2104), under a key of any length. Check a tag with `verifyHmac`.
 *
 * @example
 * const tag = hmac(sha256, key, data);
 * const same = hmac.create(sha256, key).update(data).digest();
 */
export const hmac: Hmac = /* @__PURE__ */ Object.assign(
  (
    hash: AnyHash,
    key: Uint8Array,
    data: Uint8Array,
    output?: Uint8Array | null,
    ...surplus: []
  ): Bytes => {
    checkNoSurplus(surplus, 'hmac(hash, key, data, output)');
    const found = checkHash(hash);
    checkBytes(key, 'key');
    return digest(found, key, checkBytes(data, 'data'), outputFor(found.outputLen, output));
  },
  {
    create(hash: AnyHash, key: Uint8Array, ...surplus: []) {
      checkNoSurplus(surplus, 'hmac.create(hash, key), and then update(data)');
      return createHasher(checkHash(hash), checkBytes(key, 'key'));
    },
  },
);

/**
 * As `hash(data)`, without blocking the event loop. It has read the data when it returns.
 *
 * @example
 * const digest = await hashAsync(sha256, data);
 */
export async function hashAsync(
  hash: AnyHash,
  data: Uint8Array,
  options?: AsyncOptions | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'hashAsync(hash, data, options)');
  const found = checkHash(hash);
  const output = new Uint8Array(found.outputLen);
  const request = { hash: found, key: undefined, data: checkBytes(data, 'data'), output };
  await digestAsync(request, signalOf(options));
  return output;
}

/**
 * As `hmac`, without blocking the event loop. It has read the key and the data when it returns.
 *
 * @example
 * const tag = await hmacAsync(sha256, key, data);
 */
export async function hmacAsync(
  hash: AnyHash,
  key: Uint8Array,
  data: Uint8Array,
  options?: AsyncOptions | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'hmacAsync(hash, key, data, options)');
  const found = checkHash(hash);
  checkBytes(key, 'key');
  const output = new Uint8Array(found.outputLen);
  const request = { hash: found, key, data: checkBytes(data, 'data'), output };
  await digestAsync(request, signalOf(options));
  return output;
}
