/** Passwords for logging in: stored as Argon2id, and also read as bcrypt and Django wrote them. @module */

import {
  checkInteger,
  checkNoSurplus,
  checkNotZeros,
  checkOptions,
  checkSignal,
  type OptionHint,
} from './api/check.js';
import { prepareArgon2 } from './api/kdf/password.js';
import { randomBytes } from './api/random.js';
import type { AsyncOptions } from './api/types.js';
import { utf8ToBytes } from './api/utf8.js';
import { EMPTY, wipe, wipedAfter } from './base/bytes.js';
import { wrongValue } from './base/errors.js';
import { deriveAsync } from './engine/async/derivation.js';
import { formatArgon2, HASH_BYTES, SALT_BYTES } from './formats/password/argon2.js';
import { chosenCosts, DEFAULT_MAX_MEMORY } from './formats/password/costs.js';
import { readStored } from './formats/password/stored.js';
import { bytesOf } from './formats/text.js';

export interface PasswordCosts {
  /** The memory in KiB. By default 65,536, which is 64 MiB. */
  m?: number | null;
  /** The number of passes. By default 3. */
  t?: number | null;
  /** The number of lanes. By default 4. */
  p?: number | null;
}

export interface PasswordSecret {
  /** A pepper: Argon2's secret value, which is kept apart from the stored strings. */
  secret?: Uint8Array | string | null;
}

export interface HashPasswordOptions extends PasswordCosts, PasswordSecret, AsyncOptions {}

export interface VerifyPasswordOptions extends PasswordSecret, AsyncOptions {
  /** The most bytes of memory that the stored string may ask for. By default 1 GiB. */
  maxMemory?: number | null;
}

const COST_HINTS: readonly OptionHint[] = [
  { names: ['memorycost', 'memory'], advice: '"m", the memory in KiB' },
  { names: ['timecost', 'iterations'], advice: '"t", the number of passes' },
  { names: ['parallelism'], advice: '"p", the number of lanes' },
];
const SECRET_HINT: OptionHint = { names: ['pepper', 'key'], advice: '"secret"' };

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
  ...surplus: []
): Promise<string> {
  checkNoSurplus(surplus, 'hashPassword(password, { m, t, p, secret })');
  const names = ['m', 't', 'p', 'secret', 'signal'];
  const checked = checkOptions(options, names, [...COST_HINTS, SECRET_HINT]);
  const { secret, signal } = checked;
  const costs = chosenCosts(checked);
  const salt = randomBytes(SALT_BYTES);
  const derivation = wipedAfter(secret == null ? EMPTY : usableSecret(secret), (key) =>
    prepareArgon2('argon2id', password, salt, { ...costs, key, dkLen: HASH_BYTES, signal }),
  );
  return wipedAfter(await deriveAsync(derivation), (hash) => formatArgon2(costs, salt, hash));
}

/**
 * Whether `password` is the one that `stored` was made from. Rejects with `ERR_FORMAT` if `stored` is
 * not a string of Argon2, bcrypt or Django, and with `ERR_LIMIT`, before any work, if its costs are
 * too high. Only plain Argon2 strings use `secret`.
 *
 * @example
 * if (await verifyPassword(user.passwordHash, password)) logIn(user);
 */
export async function verifyPassword(
  stored: string,
  password: Uint8Array | string,
  options?: VerifyPasswordOptions | null,
  ...surplus: []
): Promise<boolean> {
  checkNoSurplus(surplus, 'verifyPassword(stored, password, { secret })');
  const checked = checkOptions(options, ['secret', 'maxMemory', 'signal'], [SECRET_HINT]);
  const maxMemory = checkInteger(checked.maxMemory ?? DEFAULT_MAX_MEMORY, 'maxMemory');
  const signal = checkSignal(checked.signal);
  const { hash, verify } = readStored(stored);
  const attempt = { password: EMPTY, secret: EMPTY, maxMemory, signal };
  try {
    attempt.password = copyOf(password, 'password');
    attempt.secret = copyOf(checked.secret ?? EMPTY, 'secret');
    return await verify(attempt);
  } finally {
    for (const bytes of [hash, attempt.password, attempt.secret]) wipe(bytes);
  }
}

/**
 * Whether `stored` has another scheme or other costs than `hashPassword` would write with these, or a
 * shorter salt or hash. Ask after a login, while the password is at hand.
 *
 * @example
 * if (needsRehash(user.passwordHash)) user.passwordHash = await hashPassword(password);
 */
export function needsRehash(stored: string, costs?: PasswordCosts | null, ...surplus: []): boolean {
  checkNoSurplus(surplus, 'needsRehash(stored, { m, t, p })');
  const hint = { names: ['secret'], advice: 'only the costs, since no string shows its secret' };
  const { m, t, p } = chosenCosts(checkOptions(costs, ['m', 't', 'p'], [...COST_HINTS, hint]));
  const { hash, costs: found } = readStored(stored);
  wipe(hash);
  return !(found?.m === m && found.t === t && found.p === p);
}

/** A lone surrogate becomes U+FFFD, as it does in other libraries for Node. */
function copyOf(value: unknown, name: string): Uint8Array {
  return typeof value === 'string' ? utf8ToBytes(value) : bytesOf(value, name);
}

/** An empty secret would be no secret, and is most likely a setting that is missing. */
function usableSecret(secret: unknown): Uint8Array {
  const bytes = copyOf(secret, 'secret');
  if (bytes.length === 0) throw wrongValue('secret', 'at least 1 byte', 0);
  return checkNotZeros(bytes, 'secret');
}
