// The AES round on one or two blocks in eight planes, for serial modes and short messages:
//
//   word i, bit 8 * row + 2 * column + block  =  bit i of that block's byte at (row, column)

import { view } from '../memory.js';
import { PLANES, rotateRight, stateWords, transpose } from './planes.js';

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
function shiftRows(halfTurns: number): void {
  for (let i = PLANES; i < PLANES + 8; i++) {
    let plane = words[i];
    const difference = (plane ^ (plane >>> 4)) & halfTurns;
    plane ^= difference | (difference << 4);
    words[i] = (plane & 0x00ff00ff) | ((plane >>> 2) & 0x3f003f00) | ((plane << 6) & 0xc000c000);
  }
}

export function shiftNarrow(): void {
  shiftRows(0x0f0f0000);
}

export function unshiftNarrow(): void {
  shiftRows(0x000f0f00);
}

/** MixColumns, and then the XOR of the planes at `key`. It is `mixWide` with rotations for rows. */
export function mixNarrow(key: number): void {
  const top = words[PLANES + 7] ^ rotateRight(words[PLANES + 7], 8);
  let doubled = 0;
  for (let i = 0; i < 8; i++) {
    if ((0x1b >> i) & 1) doubled ^= top;
    const next = rotateRight(words[PLANES + i], 8);
    const sum = words[PLANES + i] ^ next;
    words[PLANES + i] = doubled ^ next ^ rotateRight(sum, 16) ^ words[key + i];
    doubled = sum;
  }
}
