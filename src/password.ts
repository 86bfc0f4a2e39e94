/** Passwords for logging in, stored as Argon2 in the PHC string format. @module */

import { checkInteger, checkOptions } from './api/check.js';
import { prepareArgon2 } from './api/kdf/password.js';
import { randomBytes } from './api/random.js';
import type { AsyncOptions } from './api/types.js';
import { equal, wipe } from './base/bytes.js';
import { deriveAsync } from './engine/async/derivations.js';
import { checkCosts, chosenCosts, DEFAULT_MAX_MEMORY } from './formats/password/costs.js';
import { formatPhc, parsePhc } from './formats/password/phc.js';

const SALT_BYTES = 16;
const HASH_BYTES = 32;

export interface PasswordCosts {
  /** The memory in KiB. By default 65,536, which is 64 MiB. */
  m?: number | null;
  /** The number of passes. By default 3. */
  t?: number | null;
  /** The number of lanes. By default 4. */
  p?: number | null;
}

export interface HashPasswordOptions extends PasswordCosts, AsyncOptions {}

export interface VerifyPasswordOptions extends AsyncOptions {
  /** The most bytes of memory that the stored string may ask for. By default 1 GiB. */
  maxMemory?: number | null;
}

/**
 * The string to store for a password: its Argon2id hash, with a random salt and the costs. A string
 * is taken as UTF-8, and is not normalised.
 *
 * @example
 * const stored = await hashPassword(password); // '$argon2id$v=19$m=65536,t=3,p=4$...'
 */
export async function hashPassword(
  password: Uint8Array | string,
  options?: HashPasswordOptions | null,
): Promise<string> {
  const checked = checkOptions(options, ['m', 't', 'p', 'signal']);
  const costs = chosenCosts(checked);
  const salt = randomBytes(SALT_BYTES);
  const settings = { ...costs, dkLen: HASH_BYTES, signal: checked.signal };
  const hash = await deriveAsync(prepareArgon2('argon2id', password, salt, settings));
  const stored = formatPhc(costs, salt, hash);
  wipe(hash);
  return stored;
}

/**
 * Whether `password` is the one that `stored` was made from. Rejects with `ERR_FORMAT` if `stored` is
 * not an Argon2 string, and with `ERR_LIMIT`, before any work, if its costs are too high.
 *
 * @example
 * if (await verifyPassword(user.passwordHash, password)) logIn(user);
 */
export async function verifyPassword(
  stored: string,
  password: Uint8Array | string,
  options?: VerifyPasswordOptions | null,
): Promise<boolean> {
  const { maxMemory, signal } = checkOptions(options, ['maxMemory', 'signal']);
  const maxmem = checkInteger(maxMemory ?? DEFAULT_MAX_MEMORY, 'maxMemory');
  const { name, version, m, t, p, data, salt, hash } = parsePhc(stored);
  try {
    checkCosts({ m, t, p }, maxmem, '"maxMemory"');
    const dkLen = hash.length;
    const settings = { version, m, t, p, personalization: data, dkLen, maxmem, signal };
    const computed = await deriveAsync(prepareArgon2(name, password, salt, settings));
    const isRight = equal(computed, hash);
    wipe(computed);
    return isRight;
  } finally {
    wipe(hash);
  }
}

/**
 * Whether `stored` has other costs than these, another variant or version of Argon2, or a shorter salt
 * or hash than `hashPassword` writes. Ask after a login, while the password is at hand.
 *
 * @example
 * if (needsRehash(user.passwordHash)) user.passwordHash = await hashPassword(password);
 */
export function needsRehash(stored: string, costs?: PasswordCosts | null): boolean {
  const wanted = chosenCosts(checkOptions(costs, ['m', 't', 'p']));
  const { name, version, m, t, p, salt, hash } = parsePhc(stored);
  wipe(hash);
  const hasCosts = m === wanted.m && t === wanted.t && p === wanted.p;
  const isLongEnough = salt.length >= SALT_BYTES && hash.length >= HASH_BYTES;
  return !(name === 'argon2id' && version === 19 && hasCosts && isLongEnough);
}
