// The AES round on one or two blocks in eight planes, for short messages and decryption:
//
//   word i, bit 8 * row + 2 * column + block  =  bit i of that block's byte at (row, column)

import { view } from '../memory.js';
import { PLANES, stateWords, transpose } from './planes.js';

const words = /* @__PURE__ */ stateWords();

/** Slices the blocks at two byte offsets of the frame, which may be the same. */
export function packNarrow(first: number, second: number): void {
  for (let column = 0; column < 4; column++) {
    words[PLANES + 2 * column] = view.getInt32(first + 4 * column, true);
    words[PLANES + 2 * column + 1] = view.getInt32(second + 4 * column, true);
  }
  transpose(PLANES);
}

export function unpackNarrow(first: number, second: number): void {
  transpose(PLANES);
  for (let column = 0; column < 4; column++) {
    view.setInt32(first + 4 * column, words[PLANES + 2 * column], true);
    view.setInt32(second + 4 * column, words[PLANES + 2 * column + 1], true);
  }
}

/** The rows under `halfTurns` move by two columns, and then rows 1 and 3 by one. */
function turned(plane: number, halfTurns: number): number {
  const difference = (plane ^ (plane >>> 4)) & halfTurns;
  const half = plane ^ difference ^ (difference << 4);
  return (half & 0x00ff00ff) | ((half >>> 2) & 0x3f003f00) | ((half << 6) & 0xc000c000);
}

export const SHIFT = 0x0f0f0000;
export const UNSHIFT = 0x000f0f00;

/** ShiftRows or its inverse, and then the XOR of the planes at `key`. */
export function shiftNarrow(direction: number, key: number): void {
  for (let i = 0; i < 8; i++)
    words[PLANES + i] = turned(words[PLANES + i], direction) ^ words[key + i];
}

/** ShiftRows, MixColumns and the XOR of the planes at `key`: `mixWide`, with rotations for rows. */
export function mixNarrow(key: number): void {
  const last = turned(words[PLANES + 7], SHIFT);
  const top = last ^ ((last >>> 8) | (last << 24));
  let doubled = 0;
  for (let i = 0; i < 8; i++) {
    const plane = turned(words[PLANES + i], SHIFT);
    const next = (plane >>> 8) | (plane << 24);
    const sum = plane ^ next;
    words[PLANES + i] =
      doubled ^ (top & -((0x1b >> i) & 1)) ^ next ^ ((sum >>> 16) | (sum << 16)) ^ words[key + i];
    doubled = sum;
  }
}
