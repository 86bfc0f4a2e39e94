// The AES round on eight blocks, in the barrel-shiftrows layout of Adomnicai and Peyrin's
// "Fixslicing AES-like Ciphers". Each row of the AES state has eight planes of its own:
//
//   word 8 * row + i, bit 8 * column + block  =  bit i of that block's byte at (row, column)
//
// ShiftRows is then one rotation of each word, and MixColumns needs none.

import { view } from '../memory.js';
import { PLANES, rotateRight, stateWords, transpose } from './planes.js';
import { WIDE_KEYS } from './state.js';

const words = /* @__PURE__ */ stateWords();
// V8 checks an imported function at each call, and one that the module holds only once.
const rotate = rotateRight;

/** Turns the four columns of each block, in words 8 apart, into its rows, or back. */
function transposeBlocks(): void {
  for (let at = PLANES; at < PLANES + 8; at++) {
    const w0 = words[at];
    const w1 = words[at + 8];
    const w2 = words[at + 16];
    const w3 = words[at + 24];
    const upper = ((w0 >>> 8) ^ w1) & 0x00ff00ff;
    const lower = ((w2 >>> 8) ^ w3) & 0x00ff00ff;
    const v0 = w0 ^ (upper << 8);
    const v1 = w1 ^ upper;
    const v2 = w2 ^ (lower << 8);
    const v3 = w3 ^ lower;
    words[at] = (v0 & 0xffff) | (v2 << 16);
    words[at + 8] = (v1 & 0xffff) | (v3 << 16);
    words[at + 16] = (v0 >>> 16) | (v2 & ~0xffff);
    words[at + 24] = (v1 >>> 16) | (v3 & ~0xffff);
  }
}

/** Slices the eight blocks at byte `at` of the frame into the planes. */
export function packWide(at: number): void {
  for (let i = PLANES; i < PLANES + 8; i++, at += 16) {
    words[i] = view.getInt32(at, true);
    words[i + 8] = view.getInt32(at + 4, true);
    words[i + 16] = view.getInt32(at + 8, true);
    words[i + 24] = view.getInt32(at + 12, true);
  }
  transposeBlocks();
  for (let row = 0; row < 32; row += 8) transpose(PLANES + row);
}

export function unpackWide(at: number): void {
  for (let row = 0; row < 32; row += 8) transpose(PLANES + row);
  transposeBlocks();
  for (let i = PLANES; i < PLANES + 8; i++, at += 16) {
    view.setInt32(at, words[i], true);
    view.setInt32(at + 4, words[i + 8], true);
    view.setInt32(at + 8, words[i + 16], true);
    view.setInt32(at + 12, words[i + 24], true);
  }
}

/** Rotates row r right by r times `turn` bits, 8 for ShiftRows, and then adds a round key. */
export function shiftAndAdd(turn: number, round: number): void {
  const key = WIDE_KEYS + 32 * round;
  for (let i = 0; i < 8; i++) {
    const at = PLANES + i;
    words[at] ^= words[key + i];
    words[at + 8] = rotate(words[at + 8], turn) ^ words[key + i + 8];
    words[at + 16] = rotate(words[at + 16], 2 * turn) ^ words[key + i + 16];
    words[at + 24] = rotate(words[at + 24], 3 * turn) ^ words[key + i + 24];
  }
}

/**
 * ShiftRows, MixColumns and AddRoundKey.
 *
 * For plane i, the shifted rows are ai, bi, ci and di. Row a becomes 2 (a + b) + b + (c + d), and the
 * others follow in turn. Doubling moves each plane up by one, and adds plane 7 into planes 0, 1, 3
 * and 4, the bits of 0x1b. As a loop over the planes, this spends half its time on bounds checks.
 */
export function mixWide(round: number): void {
  const key = WIDE_KEYS + 32 * round;
  const a7 = words[PLANES + 7];
  const b7 = rotate(words[PLANES + 15], 8);
  const c7 = rotate(words[PLANES + 23], 16);
  const d7 = rotate(words[PLANES + 31], 24);
  const ab7 = a7 ^ b7;
  const bc7 = b7 ^ c7;
  const cd7 = c7 ^ d7;
  const da7 = d7 ^ a7;

  const a0 = words[PLANES];
  const b0 = rotate(words[PLANES + 8], 8);
  const c0 = rotate(words[PLANES + 16], 16);
  const d0 = rotate(words[PLANES + 24], 24);
  const ab0 = a0 ^ b0;
  const bc0 = b0 ^ c0;
  const cd0 = c0 ^ d0;
  const da0 = d0 ^ a0;
  words[PLANES] = ab7 ^ b0 ^ cd0 ^ words[key];
  words[PLANES + 8] = bc7 ^ a0 ^ cd0 ^ words[key + 8];
  words[PLANES + 16] = cd7 ^ d0 ^ ab0 ^ words[key + 16];
  words[PLANES + 24] = da7 ^ c0 ^ ab0 ^ words[key + 24];

  const a1 = words[PLANES + 1];
  const b1 = rotate(words[PLANES + 9], 8);
  const c1 = rotate(words[PLANES + 17], 16);
  const d1 = rotate(words[PLANES + 25], 24);
  const ab1 = a1 ^ b1;
  const bc1 = b1 ^ c1;
  const cd1 = c1 ^ d1;
  const da1 = d1 ^ a1;
  words[PLANES + 1] = ab0 ^ ab7 ^ b1 ^ cd1 ^ words[key + 1];
  words[PLANES + 9] = bc0 ^ bc7 ^ a1 ^ cd1 ^ words[key + 9];
  words[PLANES + 17] = cd0 ^ cd7 ^ d1 ^ ab1 ^ words[key + 17];
  words[PLANES + 25] = da0 ^ da7 ^ c1 ^ ab1 ^ words[key + 25];

  const a2 = words[PLANES + 2];
  const b2 = rotate(words[PLANES + 10], 8);
  const c2 = rotate(words[PLANES + 18], 16);
  const d2 = rotate(words[PLANES + 26], 24);
  const ab2 = a2 ^ b2;
  const bc2 = b2 ^ c2;
  const cd2 = c2 ^ d2;
  const da2 = d2 ^ a2;
  words[PLANES + 2] = ab1 ^ b2 ^ cd2 ^ words[key + 2];
  words[PLANES + 10] = bc1 ^ a2 ^ cd2 ^ words[key + 10];
  words[PLANES + 18] = cd1 ^ d2 ^ ab2 ^ words[key + 18];
  words[PLANES + 26] = da1 ^ c2 ^ ab2 ^ words[key + 26];

  const a3 = words[PLANES + 3];
  const b3 = rotate(words[PLANES + 11], 8);
  const c3 = rotate(words[PLANES + 19], 16);
  const d3 = rotate(words[PLANES + 27], 24);
  const ab3 = a3 ^ b3;
  const bc3 = b3 ^ c3;
  const cd3 = c3 ^ d3;
  const da3 = d3 ^ a3;
  words[PLANES + 3] = ab2 ^ ab7 ^ b3 ^ cd3 ^ words[key + 3];
  words[PLANES + 11] = bc2 ^ bc7 ^ a3 ^ cd3 ^ words[key + 11];
  words[PLANES + 19] = cd2 ^ cd7 ^ d3 ^ ab3 ^ words[key + 19];
  words[PLANES + 27] = da2 ^ da7 ^ c3 ^ ab3 ^ words[key + 27];

  const a4 = words[PLANES + 4];
  const b4 = rotate(words[PLANES + 12], 8);
  const c4 = rotate(words[PLANES + 20], 16);
  const d4 = rotate(words[PLANES + 28], 24);
  const ab4 = a4 ^ b4;
  const bc4 = b4 ^ c4;
  const cd4 = c4 ^ d4;
  const da4 = d4 ^ a4;
  words[PLANES + 4] = ab3 ^ ab7 ^ b4 ^ cd4 ^ words[key + 4];
  words[PLANES + 12] = bc3 ^ bc7 ^ a4 ^ cd4 ^ words[key + 12];
  words[PLANES + 20] = cd3 ^ cd7 ^ d4 ^ ab4 ^ words[key + 20];
  words[PLANES + 28] = da3 ^ da7 ^ c4 ^ ab4 ^ words[key + 28];

  const a5 = words[PLANES + 5];
  const b5 = rotate(words[PLANES + 13], 8);
  const c5 = rotate(words[PLANES + 21], 16);
  const d5 = rotate(words[PLANES + 29], 24);
  const ab5 = a5 ^ b5;
  const bc5 = b5 ^ c5;
  const cd5 = c5 ^ d5;
  const da5 = d5 ^ a5;
  words[PLANES + 5] = ab4 ^ b5 ^ cd5 ^ words[key + 5];
  words[PLANES + 13] = bc4 ^ a5 ^ cd5 ^ words[key + 13];
  words[PLANES + 21] = cd4 ^ d5 ^ ab5 ^ words[key + 21];
  words[PLANES + 29] = da4 ^ c5 ^ ab5 ^ words[key + 29];

  const a6 = words[PLANES + 6];
  const b6 = rotate(words[PLANES + 14], 8);
  const c6 = rotate(words[PLANES + 22], 16);
  const d6 = rotate(words[PLANES + 30], 24);
  const ab6 = a6 ^ b6;
  const bc6 = b6 ^ c6;
  const cd6 = c6 ^ d6;
  const da6 = d6 ^ a6;
  words[PLANES + 6] = ab5 ^ b6 ^ cd6 ^ words[key + 6];
  words[PLANES + 14] = bc5 ^ a6 ^ cd6 ^ words[key + 14];
  words[PLANES + 22] = cd5 ^ d6 ^ ab6 ^ words[key + 22];
  words[PLANES + 30] = da5 ^ c6 ^ ab6 ^ words[key + 30];

  words[PLANES + 7] = ab6 ^ b7 ^ cd7 ^ words[key + 7];
  words[PLANES + 15] = bc6 ^ a7 ^ cd7 ^ words[key + 15];
  words[PLANES + 23] = cd6 ^ d7 ^ ab7 ^ words[key + 23];
  words[PLANES + 31] = da6 ^ c7 ^ ab7 ^ words[key + 31];
}
