// AES without tables, by bitslicing. Eight 32-bit words, the planes, hold 32 bytes: plane i has bit
// i of each. A logic gate on two planes then works on all 32 bytes at once, and the S-box is a
// circuit of such gates.
//
// Planes live in the state area of the frame, and functions here take word offsets into it. The
// hottest first put their view in a local, since Hermes fetches a module's variable at each use.

import { STATE_AT, WINDOW_AT } from '../../engine/abi.js';
import { wordsAt } from '../memory.js';

/** A view of the state area. V8 treats one as a constant only in the module that holds it. */
export function stateWords(): Int32Array {
  return wordsAt(STATE_AT, (WINDOW_AT - STATE_AT) / 4);
}

const words = /* @__PURE__ */ stateWords();

/** The 32 words that the rounds work on. */
export const PLANES = 208;

export function rotateRight(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}

/** Eight words to planes, or back: bit i of byte k of word j trades with bit j of byte k of word i. */
export function transpose(at: number): void {
  const state = words;
  let w0 = state[at];
  let w1 = state[at + 1];
  let w2 = state[at + 2];
  let w3 = state[at + 3];
  let w4 = state[at + 4];
  let w5 = state[at + 5];
  let w6 = state[at + 6];
  let w7 = state[at + 7];
  let t = ((w0 >>> 1) ^ w1) & 0x55555555;
  w0 ^= t << 1;
  w1 ^= t;
  t = ((w2 >>> 1) ^ w3) & 0x55555555;
  w2 ^= t << 1;
  w3 ^= t;
  t = ((w4 >>> 1) ^ w5) & 0x55555555;
  w4 ^= t << 1;
  w5 ^= t;
  t = ((w6 >>> 1) ^ w7) & 0x55555555;
  w6 ^= t << 1;
  w7 ^= t;
  t = ((w0 >>> 2) ^ w2) & 0x33333333;
  w0 ^= t << 2;
  w2 ^= t;
  t = ((w1 >>> 2) ^ w3) & 0x33333333;
  w1 ^= t << 2;
  w3 ^= t;
  t = ((w4 >>> 2) ^ w6) & 0x33333333;
  w4 ^= t << 2;
  w6 ^= t;
  t = ((w5 >>> 2) ^ w7) & 0x33333333;
  w5 ^= t << 2;
  w7 ^= t;
  t = ((w0 >>> 4) ^ w4) & 0x0f0f0f0f;
  w0 ^= t << 4;
  w4 ^= t;
  t = ((w1 >>> 4) ^ w5) & 0x0f0f0f0f;
  w1 ^= t << 4;
  w5 ^= t;
  t = ((w2 >>> 4) ^ w6) & 0x0f0f0f0f;
  w2 ^= t << 4;
  w6 ^= t;
  t = ((w3 >>> 4) ^ w7) & 0x0f0f0f0f;
  w3 ^= t << 4;
  w7 ^= t;
  state[at] = w0;
  state[at + 1] = w1;
  state[at + 2] = w2;
  state[at + 3] = w3;
  state[at + 4] = w4;
  state[at + 5] = w5;
  state[at + 6] = w6;
  state[at + 7] = w7;
}
