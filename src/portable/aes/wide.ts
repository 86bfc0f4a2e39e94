// The AES round on eight blocks, in the barrel-shiftrows layout of Adomnicai and Peyrin's
// "Fixslicing AES-like Ciphers". Each row of the AES state has eight planes of its own:
//
//   word 8 * row + i, bit 8 * column + block  =  bit i of that block's byte at (row, column)
//
// ShiftRows is then one rotation of each word, and MixColumns needs none.

import { view } from '../memory.js';
import { PLANES, rotateRight, stateWords, swapBits, transpose } from './planes.js';

const words = /* @__PURE__ */ stateWords();

/** Turns the four columns of the block in words `at`, `at + 8`... into its rows, or back. */
function transposeBlock(at: number): void {
  swapBits(at, at + 8, 8, 0x00ff00ff);
  swapBits(at + 16, at + 24, 8, 0x00ff00ff);
  swapBits(at, at + 16, 16, 0xffff);
  swapBits(at + 8, at + 24, 16, 0xffff);
}

/** Slices the eight blocks at byte `from` of the frame into the 32 words at `to`. */
export function packWide(from: number, to: number): void {
  for (let i = 0; i < 32; i++)
    words[to + 8 * (i & 3) + (i >> 2)] = view.getInt32(from + 4 * i, true);
  for (let block = 0; block < 8; block++) transposeBlock(to + block);
  for (let row = 0; row < 32; row += 8) transpose(to + row);
}

/** The reverse of `packWide`. It spoils the words at `from`. */
export function unpackWide(from: number, to: number): void {
  for (let row = 0; row < 32; row += 8) transpose(from + row);
  for (let block = 0; block < 8; block++) transposeBlock(from + block);
  for (let i = 0; i < 32; i++)
    view.setInt32(to + 4 * i, words[from + 8 * (i & 3) + (i >> 2)], true);
}

/** Rotates row r right by r times `turn` bits: ShiftRows for 8, and its inverse for 24. */
export function shiftWide(turn: number): void {
  for (let i = 8; i < 32; i++) words[PLANES + i] = rotateRight(words[PLANES + i], turn * (i >> 3));
}

/**
 * `shiftWide`, MixColumns, and then the XOR of the 32 words at `key`.
 *
 * With sums s[r] = a[r] + a[r + 1], row r becomes 2 s[r] + a[r + 1] + s[r + 2]. Doubling moves each
 * plane up by one, and adds plane 7 into planes 0, 1, 3 and 4, the bits of 0x1b.
 */
export function mixWide(turn: number, key: number): void {
  const top0 = words[PLANES + 7] ^ rotateRight(words[PLANES + 15], turn);
  const top1 = rotateRight(words[PLANES + 15], turn) ^ rotateRight(words[PLANES + 23], 2 * turn);
  const top2 =
    rotateRight(words[PLANES + 23], 2 * turn) ^ rotateRight(words[PLANES + 31], 3 * turn);
  let doubled0 = 0;
  let doubled1 = 0;
  let doubled2 = 0;
  for (let i = 0; i < 8; i++) {
    if ((0x1b >> i) & 1) {
      doubled0 ^= top0;
      doubled1 ^= top1;
      doubled2 ^= top2;
    }
    const a0 = words[PLANES + i];
    const a1 = rotateRight(words[PLANES + i + 8], turn);
    const a2 = rotateRight(words[PLANES + i + 16], 2 * turn);
    const a3 = rotateRight(words[PLANES + i + 24], 3 * turn);
    const sum0 = a0 ^ a1;
    const sum1 = a1 ^ a2;
    const sum2 = a2 ^ a3;
    words[PLANES + i] = doubled0 ^ a1 ^ sum2 ^ words[key + i];
    words[PLANES + i + 8] = doubled1 ^ a0 ^ sum2 ^ words[key + i + 8];
    words[PLANES + i + 16] = doubled2 ^ a3 ^ sum0 ^ words[key + i + 16];
    // The four sums add up to zero, so the fourth need not be kept.
    words[PLANES + i + 24] = doubled0 ^ doubled1 ^ doubled2 ^ a2 ^ sum0 ^ words[key + i + 24];
    doubled0 = sum0;
    doubled1 = sum1;
    doubled2 = sum2;
  }
}
