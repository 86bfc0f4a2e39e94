// bcrypt's row of `Kdf`. It has a module of its own, which only those who verify passwords bundle.

import { compiled } from '#wasm/bcrypt';
import { bcrypt } from '../../portable/kdf/bcrypt.js';
import { BCRYPT } from '../abi.js';
import type { Kdf, KdfFamily } from '../backends/derivation.js';

const family: KdfFamily = { wasm: compiled };

export function bcryptKdf(cost: number): Kdf {
  return {
    family,
    algorithm: BCRYPT,
    costs: [cost],
    portable: (...args) => bcrypt(cost, ...args),
    width: 1,
    microseconds: 50 * 2 ** cost,
  };
}
