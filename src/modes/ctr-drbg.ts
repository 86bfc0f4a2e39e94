// CTR_DRBG without a derivation function (SP 800-90A, section 10.2.1). The state is Key and then V.

import { addTo, copyOf, xorBytes } from '../base/block.js';
import { wipe } from '../base/bytes.js';
import { perform } from '../engine/perform.js';
import { counting, freshKey } from './parts.js';

/** XORs `bytes` with the encryptions of the values that follow V, after skipping `skipped` of them. */
function addKeystream(state: Uint8Array, skipped: number, bytes: Uint8Array): void {
  const key = copyOf(state, 0, state.length - 16);
  const counter = copyOf(state, key.length, 16);
  addTo(counter, skipped + 1);
  try {
    perform(counting(freshKey(key), counter, bytes, bytes));
  } finally {
    wipe(key, counter);
  }
}

/** CTR_DRBG_Update with the XOR of `first` and `second`, once V has moved on by `used` blocks. */
export function update(state: Uint8Array, first: Uint8Array, second?: Uint8Array, used = 0): void {
  const next = copyOf(first, 0, state.length);
  if (second) xorBytes(next, second);
  addKeystream(state, used, next);
  state.set(next);
  wipe(next);
}

/** Fills `output`, which is zero. */
export function generate(state: Uint8Array, output: Uint8Array, additional: Uint8Array): void {
  if (additional.length > 0) update(state, additional);
  addKeystream(state, 0, output);
  update(state, additional, undefined, Math.ceil(output.length / 16));
}
