// CTR (SP 800-38A, section 6.5), with the three ways of counting that the modes need.

import { COUNT_FIRST_WORD, COUNT_WHOLE, NONCE_AT } from '../../engine/abi.js';
import type { PortableCipher } from '../driver.js';
import { view } from '../memory.js';
import { encryptBlocks } from './blocks.js';
import { aesKernel } from './kernel.js';
import { stateWords } from './planes.js';
import { BATCH_AT, BATCH_BYTES, CHAIN_AT, copyBlock, SETTING, xorInto } from './state.js';

const words = /* @__PURE__ */ stateWords();

const isZero = (word: number): number => (~word & (word - 1)) >>> 31;

/** Fills `size` bytes of the batch with counter blocks. They can be secret, so no carry branches. */
function countBlocks(size: number, counting: number): void {
  const isLittle = counting === COUNT_FIRST_WORD;
  let w0 = view.getInt32(CHAIN_AT, isLittle);
  let w1 = view.getInt32(CHAIN_AT + 4);
  let w2 = view.getInt32(CHAIN_AT + 8);
  let w3 = view.getInt32(CHAIN_AT + 12);
  for (let i = 0; ; i += 16) {
    // The block after the last one goes back to the chain.
    const at = i < size ? BATCH_AT + i : CHAIN_AT;
    view.setInt32(at, w0, isLittle);
    view.setInt32(at + 4, w1);
    view.setInt32(at + 8, w2);
    view.setInt32(at + 12, w3);
    if (i >= size) return;
    if (isLittle) w0 = (w0 + 1) | 0;
    else w3 = (w3 + 1) | 0;
    if (counting === COUNT_WHOLE) {
      w2 = (w2 + isZero(w3)) | 0;
      w1 = (w1 + isZero(w3 | w2)) | 0;
      w0 = (w0 + isZero(w3 | w2 | w1)) | 0;
    }
  }
}

export function xorCounter(at: number, length: number, counting: number): void {
  for (const end = at + length; at < end; at += BATCH_BYTES) {
    const size = Math.min(BATCH_BYTES, end - at);
    // Three narrow passes cost more than a wide one.
    const whole = size > 64 ? BATCH_BYTES : (size + 15) & ~15;
    countBlocks(size, counting);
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
