// The state of one AEGIS lane, which stays bitsliced from Init to the tag:
//
//   word 8 * row + i, bit 4 * j + column  =  bit i of the byte at (row, column) of block Sj
//
// One pass of the S-box circuit over each row then serves all blocks, MixColumns needs no rotations,
// and the rotations that do ShiftRows also move each block on to the next. With the columns
// outermost, as `aes/wide.ts` has them, that move would need masks in all four rows and not three.
//
// Messages and keystream are pairs of blocks, and pass through the eight words of the text. It is
// blocks 0 and 4 of a state with the gaps closed: bits 4k to 4k + 3 of each half of text word
// 4h + i are those of state word 16h + 4k + i.

import { PLANES, stateWords } from '../aes/planes.js';
import { view } from '../memory.js';
import { STATE, TEXT, ZERO_AT } from './memory.js';

const words = /* @__PURE__ */ stateWords();
/** V8 treats a view as a constant only in the module that holds it. */
const data = view;

/** The bits of blocks 0 and 4. */
export const PAIR = 0x000f000f;

/**
 * Adds the text to the blocks at two byte offsets. The text becomes what those blocks were if `mask`
 * is 0, and what they are now if it is -1.
 */
// biome-ignore format: one exchange or one word to a line
export function exchangeText(first: number, second: number, mask: number): void {
  let w0 = words[TEXT], w1 = words[TEXT + 1], w2 = words[TEXT + 2], w3 = words[TEXT + 3];
  let w4 = words[TEXT + 4], w5 = words[TEXT + 5], w6 = words[TEXT + 6], w7 = words[TEXT + 7];
  for (let isSlicing = false; ; isSlicing = true) {
    // Each bit of a word's number trades places with one of a bit's number, which undoes itself.
    let t: number;
    t = ((w0 >> 1) ^ w1) & 0x55555555; w1 ^= t; w0 ^= t << 1;
    t = ((w2 >> 1) ^ w3) & 0x55555555; w3 ^= t; w2 ^= t << 1;
    t = ((w4 >> 1) ^ w5) & 0x55555555; w5 ^= t; w4 ^= t << 1;
    t = ((w6 >> 1) ^ w7) & 0x55555555; w7 ^= t; w6 ^= t << 1;
    t = ((w0 >> 2) ^ w2) & 0x33333333; w2 ^= t; w0 ^= t << 2;
    t = ((w1 >> 2) ^ w3) & 0x33333333; w3 ^= t; w1 ^= t << 2;
    t = ((w4 >> 2) ^ w6) & 0x33333333; w6 ^= t; w4 ^= t << 2;
    t = ((w5 >> 2) ^ w7) & 0x33333333; w7 ^= t; w5 ^= t << 2;
    t = ((w0 >> 16) ^ w4) & 0xffff; w4 ^= t; w0 ^= t << 16;
    t = ((w1 >> 16) ^ w5) & 0xffff; w5 ^= t; w1 ^= t << 16;
    t = ((w2 >> 16) ^ w6) & 0xffff; w6 ^= t; w2 ^= t << 16;
    t = ((w3 >> 16) ^ w7) & 0xffff; w7 ^= t; w3 ^= t << 16;
    if (isSlicing) break;

    t = data.getInt32(first, true); data.setInt32(first, t ^ w0, true); w0 = t ^ (w0 & mask);
    t = data.getInt32(first + 4, true); data.setInt32(first + 4, t ^ w1, true); w1 = t ^ (w1 & mask);
    t = data.getInt32(first + 8, true); data.setInt32(first + 8, t ^ w2, true); w2 = t ^ (w2 & mask);
    t = data.getInt32(first + 12, true); data.setInt32(first + 12, t ^ w3, true); w3 = t ^ (w3 & mask);
    t = data.getInt32(second, true); data.setInt32(second, t ^ w4, true); w4 = t ^ (w4 & mask);
    t = data.getInt32(second + 4, true); data.setInt32(second + 4, t ^ w5, true); w5 = t ^ (w5 & mask);
    t = data.getInt32(second + 8, true); data.setInt32(second + 8, t ^ w6, true); w6 = t ^ (w6 & mask);
    t = data.getInt32(second + 12, true); data.setInt32(second + 12, t ^ w7, true); w7 = t ^ (w7 & mask);
  }
  words[TEXT] = w0; words[TEXT + 1] = w1; words[TEXT + 2] = w2; words[TEXT + 3] = w3;
  words[TEXT + 4] = w4; words[TEXT + 5] = w5; words[TEXT + 6] = w6; words[TEXT + 7] = w7;
}

export function clearText(): void {
  for (let i = 0; i < 8; i++) words[TEXT + i] = 0;
}

/** Makes the text from the blocks at two byte offsets. */
export function readText(first: number, second: number = ZERO_AT): void {
  clearText();
  exchangeText(first, second, 0);
}

/** The word of the text that has the bits of a state word. */
function textWord(word: number): number {
  return TEXT + (word & 3) + ((word >> 2) & 4);
}

/** Adds bits to a word of the state, and to the copy of the state that the next update starts on. */
export function addBits(word: number, bits: number): void {
  words[PLANES + word] = words[STATE + word] ^= bits;
}

/** Adds the text to blocks `j` and `j + 4`, for each bit `4 * j` of `blocks`. */
export function addText(blocks: number): void {
  for (let word = 0; word < 32; word++) {
    addBits(word, Math.imul((words[textWord(word)] >> (word & 12)) & PAIR, blocks));
  }
}

/** Adds the sum of the blocks from `start` up to `end` to the block at a byte offset. */
export function sumBlocks(start: number, end: number, at: number): void {
  clearText();
  for (let word = 0; word < 32; word++) {
    let sum = 0;
    for (let j = start; j < end; j++) sum ^= words[STATE + word] >> (4 * j);
    words[textWord(word)] |= (sum & 15) << (word & 12);
  }
  exchangeText(at, ZERO_AT, 0);
}
