// The password KDFs: each one's row of `Kdf`, from its costs.

import { compiled } from '#wasm/kdf';
import { type Argon2Costs, argon2 } from '../../portable/kdf/argon2.js';
import { pbkdf2 } from '../../portable/kdf/pbkdf2.js';
import { type ScryptCosts, scrypt } from '../../portable/kdf/scrypt.js';
import { ARGON2D, ARGON2I, ARGON2ID, PBKDF2, SCRYPT } from '../abi.js';
import type { Kdf, KdfFamily } from '../backends/derivation.js';
import type { HashFunction } from './hash.js';

export type Argon2Name = Argon2Costs['name'];

const family: KdfFamily = { wasm: compiled };

/** A second thread pays only for this much work between two meetings: about 50 microseconds. */
const LEAST_SHARE_BYTES = 256 * 1024;

export function pbkdf2Kdf(hash: HashFunction, c: number): Kdf {
  const { id, hasPbkdf2, webCryptoName } = hash;
  return {
    family: hasPbkdf2 ? family : undefined,
    algorithm: PBKDF2,
    costs: [id, c],
    portable: (...args) => pbkdf2({ hash: hash.portable, c }, ...args),
    width: 1,
    microseconds: c,
    webCrypto: webCryptoName ? { name: 'PBKDF2', hash: webCryptoName, iterations: c } : undefined,
  };
}

/** Each thread has a `V` and a spare block of its own, and all of them stay within `maxmem`. */
export function scryptKdf(costs: ScryptCosts, maxmem: number): Kdf {
  const { N, r, p } = costs;
  const fitting = Math.floor((maxmem / (128 * r) - p) / (N + 1));
  return {
    family,
    algorithm: SCRYPT,
    costs: [Math.round(Math.log2(N)), r, p],
    portable: (...args) => scrypt(costs, ...args),
    width: 128 * r * N * p < 2 * LEAST_SHARE_BYTES ? 1 : Math.min(p, fitting),
    microseconds: (N * r * p) / 4,
  };
}

export function argon2Kdf(costs: Argon2Costs): Kdf {
  const { name, t, m, p, version } = costs;
  const sliceBytes = (1024 * m) / 4;
  return {
    family,
    algorithm: { argon2d: ARGON2D, argon2i: ARGON2I, argon2id: ARGON2ID }[name],
    costs: [t, m, p, version],
    portable: (...args) => argon2(costs, ...args),
    width: Math.max(1, Math.min(p, Math.floor(sliceBytes / LEAST_SHARE_BYTES))),
    microseconds: m * t,
  };
}
