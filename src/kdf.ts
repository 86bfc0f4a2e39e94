/** Keys from other keys (HKDF) and from passwords (Argon2, scrypt, PBKDF2). @module */

import { checkNoSurplus } from './api/check.js';
import { checkHash } from './api/hash/hash.js';
import type { AnyHash } from './api/hash/types.js';
import { expand, extractAndExpand } from './api/kdf/hkdf.js';
import { prepareArgon2, preparePbkdf2, prepareScrypt } from './api/kdf/password.js';
import type { Argon2Options, KdfInput, Pbkdf2Options, ScryptOptions } from './api/kdf/types.js';
import type { Bytes } from './api/types.js';
import { deriveAsync } from './engine/async/derivation.js';
import { derive } from './engine/kdf.js';

export type { Argon2Options, KdfInput, Pbkdf2Options, ScryptOptions } from './api/kdf/types.js';

/**
 * HKDF (RFC 5869): `length` bytes of key from a secret that cannot be guessed. Not for passwords.
 *
 * @example
 * const key = hkdf(sha256, sharedSecret, salt, utf8ToBytes('session key'), 32);
 */
export function hkdf(
  hash: AnyHash,
  ikm: Uint8Array,
  salt: Uint8Array | null | undefined,
  info: Uint8Array | null | undefined,
  length: number,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'hkdf(hash, ikm, salt, info, length)');
  return extractAndExpand(checkHash(hash), ikm, salt, info, length);
}

/**
 * HKDF's second step alone, for a key that is already uniform and at least as long as a digest.
 * `length` is by default that of a digest.
 *
 * @example
 * const subkey = hkdfExpand(sha256, key, utf8ToBytes('cookies'), 32);
 */
export function hkdfExpand(
  hash: AnyHash,
  prk: Uint8Array,
  info?: Uint8Array | null,
  length?: number | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'hkdfExpand(hash, prk, info, length)');
  const found = checkHash(hash);
  return expand(found, prk, info, length ?? found.outputLen);
}

/**
 * Argon2id (RFC 9106), the first choice for passwords. It takes `m` KiB of memory, which must be
 * within `maxmem`.
 *
 * @example
 * const key = argon2id(password, salt, { t: 3, m: 65536, p: 4 });
 */
export function argon2id(
  password: KdfInput,
  salt: KdfInput,
  options?: Argon2Options | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'argon2id(password, salt, options)');
  return derive(prepareArgon2('argon2id', password, salt, options)) as Bytes;
}

/** As `argon2id`, without blocking the event loop. */
export async function argon2idAsync(
  password: KdfInput,
  salt: KdfInput,
  options?: Argon2Options | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'argon2idAsync(password, salt, options)');
  return deriveAsync(prepareArgon2('argon2id', password, salt, options)) as Promise<Bytes>;
}

/**
 * Argon2i (RFC 9106), for data that was stored with it. No address that it reads depends on the
 * password, but an attacker can trade its memory for time more cheaply than Argon2id's.
 *
 * @example
 * const key = argon2i(password, salt, { t: 3, m: 4096, p: 1 });
 */
export function argon2i(
  password: KdfInput,
  salt: KdfInput,
  options?: Argon2Options | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'argon2i(password, salt, options)');
  return derive(prepareArgon2('argon2i', password, salt, options)) as Bytes;
}

/** As `argon2i`, without blocking the event loop. */
export async function argon2iAsync(
  password: KdfInput,
  salt: KdfInput,
  options?: Argon2Options | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'argon2iAsync(password, salt, options)');
  return deriveAsync(prepareArgon2('argon2i', password, salt, options)) as Promise<Bytes>;
}

/**
 * Argon2d (RFC 9106), for data that was stored with it. Every address that it reads depends on the
 * password, which code on the same machine may observe.
 *
 * @example
 * const key = argon2d(password, salt, { t: 3, m: 4096, p: 1 });
 */
export function argon2d(
  password: KdfInput,
  salt: KdfInput,
  options?: Argon2Options | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'argon2d(password, salt, options)');
  return derive(prepareArgon2('argon2d', password, salt, options)) as Bytes;
}

/** As `argon2d`, without blocking the event loop. */
export async function argon2dAsync(
  password: KdfInput,
  salt: KdfInput,
  options?: Argon2Options | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'argon2dAsync(password, salt, options)');
  return deriveAsync(prepareArgon2('argon2d', password, salt, options)) as Promise<Bytes>;
}

/**
 * scrypt (RFC 7914). It takes `128 * r * (N + p + 1)` bytes of memory, which must be within
 * `maxmem`.
 *
 * @example
 * const key = scrypt(password, salt, { N: 2 ** 17, r: 8, p: 1 });
 */
export function scrypt(
  password: KdfInput,
  salt: KdfInput,
  options: ScryptOptions,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'scrypt(password, salt, options)');
  return derive(prepareScrypt(password, salt, options)) as Bytes;
}

/** As `scrypt`, without blocking the event loop. */
export async function scryptAsync(
  password: KdfInput,
  salt: KdfInput,
  options: ScryptOptions,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'scryptAsync(password, salt, options)');
  return deriveAsync(prepareScrypt(password, salt, options)) as Promise<Bytes>;
}

/**
 * PBKDF2 with HMAC (RFC 8018), for formats that need it. It takes no memory, so guesses are cheap.
 *
 * @example
 * const key = pbkdf2(sha256, password, salt, { c: 600_000 });
 */
export function pbkdf2(
  hash: AnyHash,
  password: KdfInput,
  salt: KdfInput,
  options: Pbkdf2Options,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'pbkdf2(hash, password, salt, options)');
  return derive(preparePbkdf2(hash, password, salt, options)) as Bytes;
}

/** As `pbkdf2`, without blocking the event loop. */
export async function pbkdf2Async(
  hash: AnyHash,
  password: KdfInput,
  salt: KdfInput,
  options: Pbkdf2Options,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'pbkdf2Async(hash, password, salt, options)');
  return deriveAsync(preparePbkdf2(hash, password, salt, options)) as Promise<Bytes>;
}
