// The AES round on eight blocks, in the barrel-shiftrows layout of Adomnicai and Peyrin's
// "Fixslicing AES-like Ciphers". Each row of the AES state has eight planes of its own:
//
//   word 8 * row + i, bit 8 * column + block  =  bit i of that block's byte at (row, column)
//
// ShiftRows is then one rotation of each word, and MixColumns needs none.

import { STATE_AT } from '../../engine/abi.js';
import { frameWords, swapIfBigEndian } from '../memory.js';
import { PLANES, stateWords, transpose } from './planes.js';
import { WIDE_KEYS } from './state.js';

const words = /* @__PURE__ */ stateWords();
const frame = /* @__PURE__ */ frameWords();

/** Word j of block i is `4i + j` among the blocks, and `i + 8j` among the planes. */
const IN_BLOCKS = 1;
const IN_PLANES = 8;
const PLANES_IN_FRAME = STATE_AT / 4 + PLANES;

/**
 * Turns the four columns of each of eight blocks into its rows, or back, on their way from one word
 * of the frame to another. The gaps are those between the words of one block.
 */
function transposeBlocks(from: number, fromGap: number, to: number, toGap: number): void {
  const fromStep = fromGap === IN_BLOCKS ? 4 : 1;
  const toStep = toGap === IN_BLOCKS ? 4 : 1;
  for (let block = 0; block < 8; block++, from += fromStep, to += toStep) {
    const w0 = frame[from];
    const w1 = frame[from + fromGap];
    const w2 = frame[from + 2 * fromGap];
    const w3 = frame[from + 3 * fromGap];
    const upper = ((w0 >>> 8) ^ w1) & 0x00ff00ff;
    const lower = ((w2 >>> 8) ^ w3) & 0x00ff00ff;
    const v0 = w0 ^ (upper << 8);
    const v1 = w1 ^ upper;
    const v2 = w2 ^ (lower << 8);
    const v3 = w3 ^ lower;
    frame[to] = (v0 & 0xffff) | (v2 << 16);
    frame[to + toGap] = (v1 & 0xffff) | (v3 << 16);
    frame[to + 2 * toGap] = (v0 >>> 16) | (v2 & ~0xffff);
    frame[to + 3 * toGap] = (v1 >>> 16) | (v3 & ~0xffff);
  }
}

/** Moves the eight blocks at byte `at` of the frame, a multiple of 4, into the planes. */
export function packWide(at: number): void {
  swapIfBigEndian(at, at + 128);
  transposeBlocks(at >> 2, IN_BLOCKS, PLANES_IN_FRAME, IN_PLANES);
  for (let row = 0; row < 32; row += 8) transpose(PLANES + row);
}

export function unpackWide(at: number): void {
  for (let row = 0; row < 32; row += 8) transpose(PLANES + row);
  transposeBlocks(PLANES_IN_FRAME, IN_PLANES, at >> 2, IN_BLOCKS);
  swapIfBigEndian(at, at + 128);
}

/** AddRoundKey alone. */
export function addWide(round: number): void {
  const state = words;
  const key = WIDE_KEYS + 32 * round;
  for (let i = 0; i < 32; i++) state[PLANES + i] ^= state[key + i];
}

/** Rotates row r right by r times `turn` bits, 8 for ShiftRows or 24 to undo it, and adds a key. */
export function shiftAndAdd(turn: number, round: number): void {
  const state = words;
  const key = WIDE_KEYS + 32 * round;
  const back = 32 - turn;
  for (let i = 0; i < 8; i++) {
    const at = PLANES + i;
    const b = state[at + 8];
    const c = state[at + 16];
    const d = state[at + 24];
    state[at] ^= state[key + i];
    state[at + 8] = ((b >>> turn) | (b << back)) ^ state[key + i + 8];
    state[at + 16] = ((c >>> 16) | (c << 16)) ^ state[key + i + 16];
    state[at + 24] = ((d >>> back) | (d << turn)) ^ state[key + i + 24];
  }
}

/**
 * ShiftRows, MixColumns and AddRoundKey.
 *
 * For plane i, the shifted rows are ai, bi, ci and di. Row a becomes 2 (a + b) + b + (c + d), and the
 * others follow in turn. Doubling moves each plane up by one, and adds plane 7 into planes 0, 1, 3
 * and 4, the bits of 0x1b. As a loop over the planes, this spends half its time on bounds checks.
 */
// biome-ignore format: one step of a plane to a line
export function mixWide(round: number): void {
  const state = words;
  const key = WIDE_KEYS + 32 * round;
  const a7 = state[PLANES + 7];
  let b7 = state[PLANES + 15], c7 = state[PLANES + 23], d7 = state[PLANES + 31];
  b7 = (b7 >>> 8) | (b7 << 24); c7 = (c7 >>> 16) | (c7 << 16); d7 = (d7 >>> 24) | (d7 << 8);
  const ab7 = a7 ^ b7, bc7 = b7 ^ c7, cd7 = c7 ^ d7, da7 = d7 ^ a7;

  const a0 = state[PLANES];
  let b0 = state[PLANES + 8], c0 = state[PLANES + 16], d0 = state[PLANES + 24];
  b0 = (b0 >>> 8) | (b0 << 24); c0 = (c0 >>> 16) | (c0 << 16); d0 = (d0 >>> 24) | (d0 << 8);
  const ab0 = a0 ^ b0, bc0 = b0 ^ c0, cd0 = c0 ^ d0, da0 = d0 ^ a0;
  state[PLANES] = ab7 ^ b0 ^ cd0 ^ state[key];
  state[PLANES + 8] = bc7 ^ a0 ^ cd0 ^ state[key + 8];
  state[PLANES + 16] = cd7 ^ d0 ^ ab0 ^ state[key + 16];
  state[PLANES + 24] = da7 ^ c0 ^ ab0 ^ state[key + 24];

  const a1 = state[PLANES + 1];
  let b1 = state[PLANES + 9], c1 = state[PLANES + 17], d1 = state[PLANES + 25];
  b1 = (b1 >>> 8) | (b1 << 24); c1 = (c1 >>> 16) | (c1 << 16); d1 = (d1 >>> 24) | (d1 << 8);
  const ab1 = a1 ^ b1, bc1 = b1 ^ c1, cd1 = c1 ^ d1, da1 = d1 ^ a1;
  state[PLANES + 1] = ab0 ^ ab7 ^ b1 ^ cd1 ^ state[key + 1];
  state[PLANES + 9] = bc0 ^ bc7 ^ a1 ^ cd1 ^ state[key + 9];
  state[PLANES + 17] = cd0 ^ cd7 ^ d1 ^ ab1 ^ state[key + 17];
  state[PLANES + 25] = da0 ^ da7 ^ c1 ^ ab1 ^ state[key + 25];

  const a2 = state[PLANES + 2];
  let b2 = state[PLANES + 10], c2 = state[PLANES + 18], d2 = state[PLANES + 26];
  b2 = (b2 >>> 8) | (b2 << 24); c2 = (c2 >>> 16) | (c2 << 16); d2 = (d2 >>> 24) | (d2 << 8);
  const ab2 = a2 ^ b2, bc2 = b2 ^ c2, cd2 = c2 ^ d2, da2 = d2 ^ a2;
  state[PLANES + 2] = ab1 ^ b2 ^ cd2 ^ state[key + 2];
  state[PLANES + 10] = bc1 ^ a2 ^ cd2 ^ state[key + 10];
  state[PLANES + 18] = cd1 ^ d2 ^ ab2 ^ state[key + 18];
  state[PLANES + 26] = da1 ^ c2 ^ ab2 ^ state[key + 26];

  const a3 = state[PLANES + 3];
  let b3 = state[PLANES + 11], c3 = state[PLANES + 19], d3 = state[PLANES + 27];
  b3 = (b3 >>> 8) | (b3 << 24); c3 = (c3 >>> 16) | (c3 << 16); d3 = (d3 >>> 24) | (d3 << 8);
  const ab3 = a3 ^ b3, bc3 = b3 ^ c3, cd3 = c3 ^ d3, da3 = d3 ^ a3;
  state[PLANES + 3] = ab2 ^ ab7 ^ b3 ^ cd3 ^ state[key + 3];
  state[PLANES + 11] = bc2 ^ bc7 ^ a3 ^ cd3 ^ state[key + 11];
  state[PLANES + 19] = cd2 ^ cd7 ^ d3 ^ ab3 ^ state[key + 19];
  state[PLANES + 27] = da2 ^ da7 ^ c3 ^ ab3 ^ state[key + 27];

  const a4 = state[PLANES + 4];
  let b4 = state[PLANES + 12], c4 = state[PLANES + 20], d4 = state[PLANES + 28];
  b4 = (b4 >>> 8) | (b4 << 24); c4 = (c4 >>> 16) | (c4 << 16); d4 = (d4 >>> 24) | (d4 << 8);
  const ab4 = a4 ^ b4, bc4 = b4 ^ c4, cd4 = c4 ^ d4, da4 = d4 ^ a4;
  state[PLANES + 4] = ab3 ^ ab7 ^ b4 ^ cd4 ^ state[key + 4];
  state[PLANES + 12] = bc3 ^ bc7 ^ a4 ^ cd4 ^ state[key + 12];
  state[PLANES + 20] = cd3 ^ cd7 ^ d4 ^ ab4 ^ state[key + 20];
  state[PLANES + 28] = da3 ^ da7 ^ c4 ^ ab4 ^ state[key + 28];

  const a5 = state[PLANES + 5];
  let b5 = state[PLANES + 13], c5 = state[PLANES + 21], d5 = state[PLANES + 29];
  b5 = (b5 >>> 8) | (b5 << 24); c5 = (c5 >>> 16) | (c5 << 16); d5 = (d5 >>> 24) | (d5 << 8);
  const ab5 = a5 ^ b5, bc5 = b5 ^ c5, cd5 = c5 ^ d5, da5 = d5 ^ a5;
  state[PLANES + 5] = ab4 ^ b5 ^ cd5 ^ state[key + 5];
  state[PLANES + 13] = bc4 ^ a5 ^ cd5 ^ state[key + 13];
  state[PLANES + 21] = cd4 ^ d5 ^ ab5 ^ state[key + 21];
  state[PLANES + 29] = da4 ^ c5 ^ ab5 ^ state[key + 29];

  const a6 = state[PLANES + 6];
  let b6 = state[PLANES + 14], c6 = state[PLANES + 22], d6 = state[PLANES + 30];
  b6 = (b6 >>> 8) | (b6 << 24); c6 = (c6 >>> 16) | (c6 << 16); d6 = (d6 >>> 24) | (d6 << 8);
  const ab6 = a6 ^ b6, bc6 = b6 ^ c6, cd6 = c6 ^ d6, da6 = d6 ^ a6;
  state[PLANES + 6] = ab5 ^ b6 ^ cd6 ^ state[key + 6];
  state[PLANES + 14] = bc5 ^ a6 ^ cd6 ^ state[key + 14];
  state[PLANES + 22] = cd5 ^ d6 ^ ab6 ^ state[key + 22];
  state[PLANES + 30] = da5 ^ c6 ^ ab6 ^ state[key + 30];

  state[PLANES + 7] = ab6 ^ b7 ^ cd7 ^ state[key + 7];
  state[PLANES + 15] = bc6 ^ a7 ^ cd7 ^ state[key + 15];
  state[PLANES + 23] = cd6 ^ d7 ^ ab7 ^ state[key + 23];
  state[PLANES + 31] = da6 ^ c7 ^ ab7 ^ state[key + 31];
}
