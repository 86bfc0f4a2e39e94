// The AES cipher on one block, for the serial modes.
//
// The planes are those of `narrow.ts`, where one block fills the even bits. Between S-boxes, planes
// 4 to 7 move into the odd bits of planes 0 to 3, which halves the work of ShiftRows and MixColumns.
// What the odd bits hold at other times never reaches the even ones.

import { frameWords, swapIfBigEndian } from '../memory.js';
import { PLANES, stateWords } from './planes.js';
import { subBytes } from './sbox.js';
import { NARROW_KEYS, ROUNDS } from './state.js';

const words = /* @__PURE__ */ stateWords();
const frame = /* @__PURE__ */ frameWords();

const EVEN = 0x55555555;

/**
 * Turns the four columns from word `at` of the frame into pairs of planes, or back. Word j then has
 * plane 2j in its even bits, and plane 2j + 1 in the odd.
 */
// biome-ignore format: one exchange to a line
function transposePairs(at: number): void {
  let w0 = frame[at], w1 = frame[at + 1], w2 = frame[at + 2], w3 = frame[at + 3], t: number;
  t = ((w0 >>> 2) ^ w1) & 0x33333333; w1 ^= t; w0 ^= t << 2;
  t = ((w2 >>> 2) ^ w3) & 0x33333333; w3 ^= t; w2 ^= t << 2;
  t = ((w0 >>> 4) ^ w2) & 0x0f0f0f0f; w2 ^= t; w0 ^= t << 4;
  t = ((w1 >>> 4) ^ w3) & 0x0f0f0f0f; w3 ^= t; w1 ^= t << 4;
  frame[at] = w0; frame[at + 1] = w1; frame[at + 2] = w2; frame[at + 3] = w3;
}

/**
 * All that follows the first AddRoundKey. Where the terms of a sum share no bit, it stands for their
 * OR, which costs an interpreter three times as much.
 */
// biome-ignore format: one step of a word to a line
function runRounds(rounds: number): void {
  const state = words;
  for (let round = 1; round <= rounds; round++) {
    subBytes(1);
    let w0 = (state[PLANES] & EVEN) + ((state[PLANES + 4] & EVEN) << 1);
    let w1 = (state[PLANES + 1] & EVEN) + ((state[PLANES + 5] & EVEN) << 1);
    let w2 = (state[PLANES + 2] & EVEN) + ((state[PLANES + 6] & EVEN) << 1);
    let w3 = (state[PLANES + 3] & EVEN) + ((state[PLANES + 7] & EVEN) << 1);

    // ShiftRows: rows 2 and 3 move by two columns, and then rows 1 and 3 by one.
    let t: number;
    t = (w0 ^ (w0 >>> 4)) & 0x0f0f0000; w0 ^= t ^ (t << 4);
    t = (w1 ^ (w1 >>> 4)) & 0x0f0f0000; w1 ^= t ^ (t << 4);
    t = (w2 ^ (w2 >>> 4)) & 0x0f0f0000; w2 ^= t ^ (t << 4);
    t = (w3 ^ (w3 >>> 4)) & 0x0f0f0000; w3 ^= t ^ (t << 4);
    w0 = (w0 & 0x00ff00ff) + ((w0 >>> 2) & 0x3f003f00) + ((w0 << 6) & 0xc000c000);
    w1 = (w1 & 0x00ff00ff) + ((w1 >>> 2) & 0x3f003f00) + ((w1 << 6) & 0xc000c000);
    w2 = (w2 & 0x00ff00ff) + ((w2 >>> 2) & 0x3f003f00) + ((w2 << 6) & 0xc000c000);
    w3 = (w3 & 0x00ff00ff) + ((w3 >>> 2) & 0x3f003f00) + ((w3 << 6) & 0xc000c000);

    if (round < rounds) {
      // MixColumns makes row a into b + (c + d) + 2 (a + b), and the others likewise.
      const b0 = (w0 >>> 8) | (w0 << 24), ab0 = w0 ^ b0, cd0 = (ab0 >>> 16) | (ab0 << 16);
      const b1 = (w1 >>> 8) | (w1 << 24), ab1 = w1 ^ b1, cd1 = (ab1 >>> 16) | (ab1 << 16);
      const b2 = (w2 >>> 8) | (w2 << 24), ab2 = w2 ^ b2, cd2 = (ab2 >>> 16) | (ab2 << 16);
      const b3 = (w3 >>> 8) | (w3 << 24), ab3 = w3 ^ b3, cd3 = (ab3 >>> 16) | (ab3 << 16);
      // Doubling moves each plane up by one, and adds plane 7 into planes 0, 1, 3 and 4.
      const plane7 = (ab3 >> 1) & EVEN;
      w0 = b0 ^ cd0 ^ (plane7 + (((ab3 & EVEN) ^ plane7) << 1));
      w1 = b1 ^ cd1 ^ ab0 ^ plane7;
      w2 = b2 ^ cd2 ^ ab1;
      w3 = b3 ^ cd3 ^ ab2 ^ plane7;
    }

    const key = NARROW_KEYS + 8 * round;
    state[PLANES] = w0 ^ state[key]; state[PLANES + 4] = (w0 >> 1) ^ state[key + 4];
    state[PLANES + 1] = w1 ^ state[key + 1]; state[PLANES + 5] = (w1 >> 1) ^ state[key + 5];
    state[PLANES + 2] = w2 ^ state[key + 2]; state[PLANES + 6] = (w2 >> 1) ^ state[key + 6];
    state[PLANES + 3] = w3 ^ state[key + 3]; state[PLANES + 7] = (w3 >> 1) ^ state[key + 7];
  }
}

/** Encrypts the block at byte `at` of the frame, a multiple of 4, in place. */
export function encryptSingle(at: number): void {
  const block = at >> 2;
  swapIfBigEndian(at, at + 16);
  transposePairs(block);
  for (let j = 0; j < 4; j++) {
    const pair = frame[block + j];
    words[PLANES + 2 * j] = pair ^ words[NARROW_KEYS + 2 * j];
    words[PLANES + 2 * j + 1] = (pair >> 1) ^ words[NARROW_KEYS + 2 * j + 1];
  }
  runRounds(words[ROUNDS]);
  for (let j = 0; j < 4; j++) {
    frame[block + j] = (words[PLANES + 2 * j] & EVEN) + ((words[PLANES + 2 * j + 1] & EVEN) << 1);
  }
  transposePairs(block);
  swapIfBigEndian(at, at + 16);
}
