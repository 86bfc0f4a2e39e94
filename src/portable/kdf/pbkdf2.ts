// PBKDF2 with HMAC (RFC 8018, section 5.2).

import { hmac } from '@noble/hashes/hmac.js';
import type { PortableHash } from '../hash.js';
import type { KdfInputs, Steps } from './steps.js';

const ITERATIONS_PER_STEP = 64;

export interface Pbkdf2Costs {
  readonly hash: PortableHash;
  readonly c: number;
}

export function* pbkdf2(
  { hash, c }: Pbkdf2Costs,
  { password, salt }: Pick<KdfInputs, 'password' | 'salt'>,
  key: Uint8Array,
): Steps {
  const { iHash: inner, oHash: outer } = hmac.create(hash, password);
  const salted = inner.clone().update(salt);
  // Copying into one object spares making two hashes for each iteration.
  const work = inner.clone();
  const u = new Uint8Array(hash.outputLen);
  const index = new Uint8Array(4);
  const indexView = new DataView(index.buffer);
  const blocks = Math.ceil(key.length / u.length);
  let done = 0;
  try {
    for (let i = 0; i < blocks; i++) {
      const t = key.subarray(i * u.length, (i + 1) * u.length);
      // Never use what `fill` returns on a view: once optimised, Firefox 153 gives the whole array.
      t.fill(0);
      indexView.setUint32(0, i + 1);
      for (let j = 0; j < c; j++) {
        if (j === 0) salted._cloneInto(work).update(index).digestInto(u);
        else inner._cloneInto(work).update(u).digestInto(u);
        outer._cloneInto(work).update(u).digestInto(u);
        for (let k = 0; k < t.length; k++) t[k] ^= u[k];
        if (++done % ITERATIONS_PER_STEP === 0) yield done / (blocks * c);
      }
    }
  } finally {
    for (const state of [inner, outer, salted, work]) state.destroy();
    u.fill(0);
  }
}
