// Update, on the state that `lane.ts` lays out.

import { PLANES, stateWords } from '../aes/planes.js';
import { subBytes } from '../aes/sbox.js';
import { PAIR } from './lane.js';
import { STATE, TEXT } from './memory.js';

const words = /* @__PURE__ */ stateWords();

// The columns that ShiftRows fills from their right, without wrapping around.
const ROW1 = 0x77777777;
const ROW2 = 0x33333333;
const ROW3 = 0x11111111;

/**
 * Adds to each block the AES round of the one before it, and adds the text to S0 and S4. The rounds
 * start on a copy of the state at `PLANES`, and leave the next copy there.
 *
 * After SubBytes, each plane goes through the same three steps:
 *
 * 1. `ab`, `bc` and `cd` become this plane of 2(a + b), 2(b + c) and 2(c + d). Doubling takes the
 *    plane before, and adds plane 7 into planes 0, 1, 3 and 4, the bits of 0x1b.
 * 2. `a`, `b`, `c` and `d` become the four rows after ShiftRows, each block moved on to the next.
 * 3. MixColumns makes row a into 2(a + b) + b + (c + d), and the others likewise.
 *
 * As a loop over planes this makes the whole cipher 12% slower in V8, which checks every index that
 * is not a constant.
 */
// biome-ignore format: one row to a line
export function update128(): void {
  subBytes(4);
  let a: number, b: number, c: number, d: number, ab: number, bc: number, cd: number;

  a = words[PLANES + 7]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 15]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 23]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 31]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  const ab7 = a ^ b, bc7 = b ^ c, cd7 = c ^ d;

  // Plane 0
  ab = ab7; bc = bc7; cd = cd7;
  a = words[PLANES]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 8]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 16]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 24]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES] = words[STATE] ^= ab ^ b ^ (c ^ d) ^ (words[TEXT] & PAIR);
  words[PLANES + 8] = words[STATE + 8] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT] >> 8) & PAIR);
  words[PLANES + 16] = words[STATE + 16] ^= cd ^ d ^ (a ^ b) ^ (words[TEXT + 4] & PAIR);
  words[PLANES + 24] = words[STATE + 24] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 4] >> 8) & PAIR);

  // Plane 1
  ab = a ^ b ^ ab7; bc = b ^ c ^ bc7; cd = c ^ d ^ cd7;
  a = words[PLANES + 1]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 9]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 17]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 25]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES + 1] = words[STATE + 1] ^= ab ^ b ^ (c ^ d) ^ (words[TEXT + 1] & PAIR);
  words[PLANES + 9] = words[STATE + 9] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT + 1] >> 8) & PAIR);
  words[PLANES + 17] = words[STATE + 17] ^= cd ^ d ^ (a ^ b) ^ (words[TEXT + 5] & PAIR);
  words[PLANES + 25] = words[STATE + 25] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 5] >> 8) & PAIR);

  // Plane 2
  ab = a ^ b; bc = b ^ c; cd = c ^ d;
  a = words[PLANES + 2]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 10]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 18]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 26]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES + 2] = words[STATE + 2] ^= ab ^ b ^ (c ^ d) ^ (words[TEXT + 2] & PAIR);
  words[PLANES + 10] = words[STATE + 10] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT + 2] >> 8) & PAIR);
  words[PLANES + 18] = words[STATE + 18] ^= cd ^ d ^ (a ^ b) ^ (words[TEXT + 6] & PAIR);
  words[PLANES + 26] = words[STATE + 26] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 6] >> 8) & PAIR);

  // Plane 3
  ab = a ^ b ^ ab7; bc = b ^ c ^ bc7; cd = c ^ d ^ cd7;
  a = words[PLANES + 3]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 11]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 19]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 27]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES + 3] = words[STATE + 3] ^= ab ^ b ^ (c ^ d) ^ (words[TEXT + 3] & PAIR);
  words[PLANES + 11] = words[STATE + 11] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT + 3] >> 8) & PAIR);
  words[PLANES + 19] = words[STATE + 19] ^= cd ^ d ^ (a ^ b) ^ (words[TEXT + 7] & PAIR);
  words[PLANES + 27] = words[STATE + 27] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 7] >> 8) & PAIR);

  // Plane 4
  ab = a ^ b ^ ab7; bc = b ^ c ^ bc7; cd = c ^ d ^ cd7;
  a = words[PLANES + 4]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 12]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 20]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 28]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES + 4] = words[STATE + 4] ^= ab ^ b ^ (c ^ d) ^ ((words[TEXT] >> 4) & PAIR);
  words[PLANES + 12] = words[STATE + 12] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT] >> 12) & PAIR);
  words[PLANES + 20] = words[STATE + 20] ^= cd ^ d ^ (a ^ b) ^ ((words[TEXT + 4] >> 4) & PAIR);
  words[PLANES + 28] = words[STATE + 28] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 4] >> 12) & PAIR);

  // Plane 5
  ab = a ^ b; bc = b ^ c; cd = c ^ d;
  a = words[PLANES + 5]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 13]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 21]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 29]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES + 5] = words[STATE + 5] ^= ab ^ b ^ (c ^ d) ^ ((words[TEXT + 1] >> 4) & PAIR);
  words[PLANES + 13] = words[STATE + 13] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT + 1] >> 12) & PAIR);
  words[PLANES + 21] = words[STATE + 21] ^= cd ^ d ^ (a ^ b) ^ ((words[TEXT + 5] >> 4) & PAIR);
  words[PLANES + 29] = words[STATE + 29] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 5] >> 12) & PAIR);

  // Plane 6
  ab = a ^ b; bc = b ^ c; cd = c ^ d;
  a = words[PLANES + 6]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 14]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 22]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 30]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES + 6] = words[STATE + 6] ^= ab ^ b ^ (c ^ d) ^ ((words[TEXT + 2] >> 4) & PAIR);
  words[PLANES + 14] = words[STATE + 14] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT + 2] >> 12) & PAIR);
  words[PLANES + 22] = words[STATE + 22] ^= cd ^ d ^ (a ^ b) ^ ((words[TEXT + 6] >> 4) & PAIR);
  words[PLANES + 30] = words[STATE + 30] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 6] >> 12) & PAIR);

  // Plane 7
  ab = a ^ b; bc = b ^ c; cd = c ^ d;
  a = words[PLANES + 7]; a = (a << 4) | (a >>> 28);
  b = words[PLANES + 15]; b = (((b << 3) | (b >>> 29)) & ROW1) | (((b << 7) | (b >>> 25)) & ~ROW1);
  c = words[PLANES + 23]; c = (((c << 2) | (c >>> 30)) & ROW2) | (((c << 6) | (c >>> 26)) & ~ROW2);
  d = words[PLANES + 31]; d = (((d << 1) | (d >>> 31)) & ROW3) | (((d << 5) | (d >>> 27)) & ~ROW3);
  words[PLANES + 7] = words[STATE + 7] ^= ab ^ b ^ (c ^ d) ^ ((words[TEXT + 3] >> 4) & PAIR);
  words[PLANES + 15] = words[STATE + 15] ^= bc ^ a ^ (c ^ d) ^ ((words[TEXT + 3] >> 12) & PAIR);
  words[PLANES + 23] = words[STATE + 23] ^= cd ^ d ^ (a ^ b) ^ ((words[TEXT + 7] >> 4) & PAIR);
  words[PLANES + 31] = words[STATE + 31] ^= ab ^ bc ^ cd ^ c ^ (a ^ b) ^ ((words[TEXT + 7] >> 12) & PAIR);
}

/**
 * The same on a ring of six, for a text whose second block is zero. S5 stands in for block 7, to come
 * before S0. Blocks 6 and 7 of the state collect bits that nothing reads.
 */
export function update256(): void {
  for (let i = 0; i < 32; i++) {
    const s = words[STATE + i];
    words[PLANES + i] = (s & 0x0fffffff) | ((s >> 20) << 28);
  }
  update128();
}
