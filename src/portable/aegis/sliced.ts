// The state of one AEGIS lane, which stays bitsliced from Init to the tag:
//
//   word 8 * row + i, bit 4 * j + column  =  bit i of the byte at (row, column) of block Sj
//
// One pass of the S-box circuit over each row then serves all blocks, MixColumns needs no rotations,
// and the rotation that does ShiftRows also moves each block on to the next. With the columns
// outermost, as AES has them, that move would cost four more operations a word.
//
// Messages and keystream are pairs of blocks, in the eight words of the text. Sliced, the text is
// blocks 0 and 4 of a state, packed: bits 4k to 4k + 3 of each half of word 4h + i are those of
// state word 16h + 4k + i.

import { PLANES, stateWords, subBytes } from '../aes/planes.js';
import { view } from '../memory.js';
import { STATE, TEXT, ZERO_AT } from './memory.js';

const words = /* @__PURE__ */ stateWords();

/** The bits of blocks 0 and 4. */
const PAIR = 0x000f000f;

/** Slices the text, or turns it back: three exchanges between a word's number and a bit's. */
// biome-ignore format: one exchange a line
export function sliceText(): void {
  let w0 = words[TEXT], w1 = words[TEXT + 1], w2 = words[TEXT + 2], w3 = words[TEXT + 3];
  let w4 = words[TEXT + 4], w5 = words[TEXT + 5], w6 = words[TEXT + 6], w7 = words[TEXT + 7];
  let t: number;
  t = ((w0 >>> 1) ^ w1) & 0x55555555; w1 ^= t; w0 ^= t << 1;
  t = ((w2 >>> 1) ^ w3) & 0x55555555; w3 ^= t; w2 ^= t << 1;
  t = ((w4 >>> 1) ^ w5) & 0x55555555; w5 ^= t; w4 ^= t << 1;
  t = ((w6 >>> 1) ^ w7) & 0x55555555; w7 ^= t; w6 ^= t << 1;
  t = ((w0 >>> 2) ^ w2) & 0x33333333; w2 ^= t; w0 ^= t << 2;
  t = ((w1 >>> 2) ^ w3) & 0x33333333; w3 ^= t; w1 ^= t << 2;
  t = ((w4 >>> 2) ^ w6) & 0x33333333; w6 ^= t; w4 ^= t << 2;
  t = ((w5 >>> 2) ^ w7) & 0x33333333; w7 ^= t; w5 ^= t << 2;
  t = ((w0 >>> 16) ^ w4) & 0xffff; words[TEXT + 4] = w4 ^ t; words[TEXT] = w0 ^ (t << 16);
  t = ((w1 >>> 16) ^ w5) & 0xffff; words[TEXT + 5] = w5 ^ t; words[TEXT + 1] = w1 ^ (t << 16);
  t = ((w2 >>> 16) ^ w6) & 0xffff; words[TEXT + 6] = w6 ^ t; words[TEXT + 2] = w2 ^ (t << 16);
  t = ((w3 >>> 16) ^ w7) & 0xffff; words[TEXT + 7] = w7 ^ t; words[TEXT + 3] = w3 ^ (t << 16);
}

/** The text word that holds the bits of a state word. */
function textWord(word: number): number {
  return TEXT + (word & 3) + ((word >> 2) & 4);
}

/** Makes the text from the blocks at two byte addresses. */
export function readText(first: number, second: number = ZERO_AT): void {
  for (let i = 0; i < 4; i++) {
    words[TEXT + i] = view.getInt32(first + 4 * i, true);
    words[TEXT + 4 + i] = view.getInt32(second + 4 * i, true);
  }
  sliceText();
}

/** Adds the text to blocks `j` and `j + 4`, for each bit `4 * j` of `blocks`. */
export function addText(blocks: number): void {
  for (let word = 0; word < 32; word++) {
    words[STATE + word] ^= Math.imul((words[textWord(word)] >>> (word & 12)) & PAIR, blocks);
  }
}

/** Adds the sum of the blocks from `start` up to `end` to the block at a byte address. */
export function sumBlocks(start: number, end: number, at: number): void {
  readText(at);
  for (let word = 0; word < 32; word++) {
    let sum = 0;
    for (let j = start; j < end; j++) sum ^= words[STATE + word] >>> (4 * j);
    words[textWord(word)] ^= (sum & 15) << (word & 12);
  }
  sliceText();
  for (let i = 0; i < 4; i++) view.setInt32(at + 4 * i, words[TEXT + i], true);
}

/**
 * Adds to each block of the state the AES round of the block before it in `PLANES`, and adds the text
 * to blocks 0 and 4.
 *
 * With sums s[r] = a[r] + a[r + 1], MixColumns makes row r into 2 s[r] + a[r + 1] + s[r + 2].
 * Doubling moves each plane up by one, and adds plane 7 into planes 0, 1, 3 and 4.
 */
export function addRounds(): void {
  subBytes(4);
  let a0 = shift0(words[PLANES + 7]);
  let a1 = shift1(words[PLANES + 15]);
  let a2 = shift2(words[PLANES + 23]);
  let a3 = shift3(words[PLANES + 31]);
  const top0 = a0 ^ a1;
  const top1 = a1 ^ a2;
  const top2 = a2 ^ a3;
  let doubled0 = 0;
  let doubled1 = 0;
  let doubled2 = 0;
  for (let i = 0; i < 8; i++) {
    if ((0x1b >> i) & 1) {
      doubled0 ^= top0;
      doubled1 ^= top1;
      doubled2 ^= top2;
    }
    a0 = shift0(words[PLANES + i]);
    a1 = shift1(words[PLANES + 8 + i]);
    a2 = shift2(words[PLANES + 16 + i]);
    a3 = shift3(words[PLANES + 24 + i]);
    const upper = words[TEXT + (i & 3)] >> (i & 4);
    const lower = words[TEXT + 4 + (i & 3)] >> (i & 4);
    const sum0 = a0 ^ a1;
    const sum2 = a2 ^ a3;
    words[STATE + i] ^= doubled0 ^ a1 ^ sum2 ^ (upper & PAIR);
    words[STATE + 8 + i] ^= doubled1 ^ a0 ^ sum2 ^ ((upper >> 8) & PAIR);
    words[STATE + 16 + i] ^= doubled2 ^ a3 ^ sum0 ^ (lower & PAIR);
    // The four sums add up to zero, so the fourth need not be kept.
    words[STATE + 24 + i] ^= doubled0 ^ doubled1 ^ doubled2 ^ a2 ^ sum0 ^ ((lower >> 8) & PAIR);
    doubled0 = sum0;
    doubled1 = a1 ^ a2;
    doubled2 = sum2;
  }
}

// ShiftRows of each row, together with the move of each block to the next.
const shift0 = (x: number): number => (x << 4) | (x >>> 28);
const shift1 = (x: number): number =>
  (((x << 3) | (x >>> 29)) & 0x77777777) | (((x << 7) | (x >>> 25)) & ~0x77777777);
const shift2 = (x: number): number =>
  (((x << 2) | (x >>> 30)) & 0x33333333) | (((x << 6) | (x >>> 26)) & ~0x33333333);
const shift3 = (x: number): number =>
  (((x << 1) | (x >>> 31)) & 0x11111111) | (((x << 5) | (x >>> 27)) & ~0x11111111);
