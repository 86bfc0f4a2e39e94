// The password KDFs, each with its costs, its js form, and the threads that it can use.

import { type Argon2Costs, argon2 } from '../../portable/kdf/argon2.js';
import { pbkdf2 } from '../../portable/kdf/pbkdf2.js';
import { type ScryptCosts, scrypt } from '../../portable/kdf/scrypt.js';
import type { Kdf } from '../backends/kdf/request.js';
import type { HashFunction } from './hash.js';

export type Argon2Name = Argon2Costs['name'];

/** A second thread pays only for this much work between two meetings: about 50 microseconds. */
const LEAST_SHARE_BYTES = 256 * 1024;

export function pbkdf2Kdf(hash: HashFunction, c: number): Kdf {
  const portable: Kdf['portable'] = (...args) => pbkdf2({ hash: hash.portable, c }, ...args);
  return { name: 'pbkdf2', hash: hash.id, c, width: 1, portable };
}

/** Each thread has a `V` and a spare block of its own, and all of them stay within `maxmem`. */
export function scryptKdf(costs: ScryptCosts, maxmem: number): Kdf {
  const { N, r, p } = costs;
  const fitting = Math.floor((maxmem / (128 * r) - p) / (N + 1));
  const width = 128 * r * N * p < 2 * LEAST_SHARE_BYTES ? 1 : Math.min(p, fitting);
  return { name: 'scrypt', ...costs, width, portable: (...args) => scrypt(costs, ...args) };
}

export function argon2Kdf(costs: Argon2Costs): Kdf {
  const sliceBytes = (1024 * costs.m) / 4;
  const width = Math.max(1, Math.min(costs.p, Math.floor(sliceBytes / LEAST_SHARE_BYTES)));
  return { ...costs, width, portable: (...args) => argon2(costs, ...args) };
}
