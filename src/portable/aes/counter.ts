// CTR (SP 800-38A, section 6.5), with the three ways of counting that the modes need.

import { NONCE_AT } from '../../base/frame.js';
import type { PortableCipher } from '../driver.js';
import { view } from '../memory.js';
import { encryptBlocks } from './blocks.js';
import { aesKernel } from './kernel.js';
import { stateWords } from './planes.js';
import { BATCH_AT, BATCH_BYTES, CHAIN_AT, copyBlock, SETTING, xorInto } from './state.js';

/** The whole block counts, big-endian. */
export const COUNT_WHOLE = 0;
/** The last 32 bits count, big-endian, and wrap: GCM. */
export const COUNT_LAST_WORD = 1;
/** The first 32 bits count, little-endian, and wrap: GCM-SIV. */
export const COUNT_FIRST_WORD = 2;

const words = /* @__PURE__ */ stateWords();

/** A counter can be secret, so the carry takes no branch. */
export function increment(counting: number): void {
  if (counting === COUNT_FIRST_WORD) {
    view.setInt32(CHAIN_AT, view.getInt32(CHAIN_AT, true) + 1, true);
    return;
  }
  const firstAt = counting === COUNT_WHOLE ? CHAIN_AT : CHAIN_AT + 12;
  let carry = 1;
  for (let at = CHAIN_AT + 12; at >= firstAt; at -= 4) {
    const word = view.getInt32(at);
    const next = (word + carry) | 0;
    view.setInt32(at, next);
    carry = (word & ~next) >>> 31;
  }
}

export function xorCounter(at: number, length: number, counting: number): void {
  for (const end = at + length; at < end; at += BATCH_BYTES) {
    const size = Math.min(BATCH_BYTES, end - at);
    // Three narrow passes cost more than a wide one.
    const whole = size > 64 ? BATCH_BYTES : (size + 15) & ~15;
    for (let i = 0; i < size; i += 16) {
      copyBlock(BATCH_AT + i, CHAIN_AT);
      increment(counting);
    }
    encryptBlocks(BATCH_AT, whole);
    xorInto(at, BATCH_AT, size);
  }
}

export const ctr: PortableCipher = /* @__PURE__ */ aesKernel({
  start({ option }) {
    words[SETTING] = option;
    copyBlock(CHAIN_AT, NONCE_AT);
  },
  xor: (at, length) => xorCounter(at, length, words[SETTING]),
});
