// The state of one AEGIS lane, which stays bitsliced from Init to the tag:
//
//   word 8 * row + i, bit 4 * j + column  =  bit i of the byte at (row, column) of block Sj
//
// One pass of the S-box circuit over each row then serves all blocks, MixColumns needs no rotations,
// and the rotations that do ShiftRows also move each block on to the next. With the columns
// outermost, as AES has them, that move would cost five more operations a word.
//
// Messages and keystream are pairs of blocks, and pass through the eight words of the text. Word i
// has plane i: the first block in its low half and the second in its high half, and in each half a
// group of four bits for each of the rows 0, 2, 1 and 3.

import { STATE_AT } from '../../base/frame.js';
import { PLANES, stateWords, subBytes } from '../aes/planes.js';
import { view, wordsAt } from '../memory.js';
import { STATE, TEXT, ZERO_AT } from './memory.js';

const words = /* @__PURE__ */ stateWords();

// V8 checks an index once for all arrays of one length, so each row has a view of its own.
function planesAt(word: number): Int32Array {
  return wordsAt(STATE_AT + 4 * word, 8);
}

const text = /* @__PURE__ */ planesAt(TEXT);
const state0 = /* @__PURE__ */ planesAt(STATE);
const state1 = /* @__PURE__ */ planesAt(STATE + 8);
const state2 = /* @__PURE__ */ planesAt(STATE + 16);
const state3 = /* @__PURE__ */ planesAt(STATE + 24);
const round0 = /* @__PURE__ */ planesAt(PLANES);
const round1 = /* @__PURE__ */ planesAt(PLANES + 8);
const round2 = /* @__PURE__ */ planesAt(PLANES + 16);
const round3 = /* @__PURE__ */ planesAt(PLANES + 24);

/** The bits of blocks 0 and 4. */
const PAIR = 0x000f000f;

/** Where each row lies in a half of the text. */
const ROW_SHIFTS = [0, 8, 4, 12];

/** As `transpose` in `aes/planes.ts`, but in registers. */
// biome-ignore format: one exchange a line
function transposeText(): void {
  let w0 = text[0], w1 = text[1], w2 = text[2], w3 = text[3];
  let w4 = text[4], w5 = text[5], w6 = text[6], w7 = text[7];
  let t: number;
  t = ((w0 >>> 1) ^ w1) & 0x55555555; w1 ^= t; w0 ^= t << 1;
  t = ((w2 >>> 1) ^ w3) & 0x55555555; w3 ^= t; w2 ^= t << 1;
  t = ((w4 >>> 1) ^ w5) & 0x55555555; w5 ^= t; w4 ^= t << 1;
  t = ((w6 >>> 1) ^ w7) & 0x55555555; w7 ^= t; w6 ^= t << 1;
  t = ((w0 >>> 2) ^ w2) & 0x33333333; w2 ^= t; w0 ^= t << 2;
  t = ((w1 >>> 2) ^ w3) & 0x33333333; w3 ^= t; w1 ^= t << 2;
  t = ((w4 >>> 2) ^ w6) & 0x33333333; w6 ^= t; w4 ^= t << 2;
  t = ((w5 >>> 2) ^ w7) & 0x33333333; w7 ^= t; w5 ^= t << 2;
  t = ((w0 >>> 4) ^ w4) & 0x0f0f0f0f; text[4] = w4 ^ t; text[0] = w0 ^ (t << 4);
  t = ((w1 >>> 4) ^ w5) & 0x0f0f0f0f; text[5] = w5 ^ t; text[1] = w1 ^ (t << 4);
  t = ((w2 >>> 4) ^ w6) & 0x0f0f0f0f; text[6] = w6 ^ t; text[2] = w2 ^ (t << 4);
  t = ((w3 >>> 4) ^ w7) & 0x0f0f0f0f; text[7] = w7 ^ t; text[3] = w3 ^ (t << 4);
}

// Together these exchange the high half of `a` with the low half of `b`.
const lowHalves = (a: number, b: number): number => (a & 0xffff) | (b << 16);
const highHalves = (a: number, b: number): number => (a >>> 16) | (b & ~0xffff);

/** Makes the text from the blocks at two byte offsets. */
export function readText(first: number, second: number = ZERO_AT): void {
  for (let i = 0; i < 4; i++) {
    const a = view.getInt32(first + 4 * i, true);
    const b = view.getInt32(second + 4 * i, true);
    text[i] = lowHalves(a, b);
    text[i + 4] = highHalves(a, b);
  }
  transposeText();
}

/**
 * Adds the text to the blocks at two byte offsets. The text becomes what those blocks were, or
 * with `keepsSum`, what they are now.
 */
export function exchangeText(first: number, second: number, keepsSum: boolean): void {
  transposeText();
  for (let i = 0; i < 4; i++) {
    const a = view.getInt32(first + 4 * i, true);
    const b = view.getInt32(second + 4 * i, true);
    const sumA = a ^ lowHalves(text[i], text[i + 4]);
    const sumB = b ^ highHalves(text[i], text[i + 4]);
    view.setInt32(first + 4 * i, sumA, true);
    view.setInt32(second + 4 * i, sumB, true);
    text[i] = keepsSum ? lowHalves(sumA, sumB) : lowHalves(a, b);
    text[i + 4] = keepsSum ? highHalves(sumA, sumB) : highHalves(a, b);
  }
  transposeText();
}

/** Adds bits to a word of the state, and to the copy of the state that the next update starts on. */
export function addBits(word: number, bits: number): void {
  words[PLANES + word] = words[STATE + word] ^= bits;
}

/** Adds the text to blocks `j` and `j + 4`, for each bit `4 * j` of `blocks`. */
export function addText(blocks: number): void {
  for (let word = 0; word < 32; word++) {
    addBits(word, Math.imul((text[word & 7] >> ROW_SHIFTS[word >> 3]) & PAIR, blocks));
  }
}

/** Adds the sum of the blocks from `start` up to `end` to the block at a byte offset. */
export function sumBlocks(start: number, end: number, at: number): void {
  text.fill(0);
  for (let word = 0; word < 32; word++) {
    let sum = 0;
    for (let j = start; j < end; j++) sum ^= words[STATE + word] >> (4 * j);
    text[word & 7] |= (sum & 15) << ROW_SHIFTS[word >> 3];
  }
  exchangeText(at, ZERO_AT, true);
}

// ShiftRows of each row, together with the move of each block to the next.
const shift0 = (x: number): number => (x << 4) | (x >>> 28);
const shift1 = (x: number): number =>
  (((x << 3) | (x >>> 29)) & 0x77777777) | (((x << 7) | (x >>> 25)) & ~0x77777777);
const shift2 = (x: number): number =>
  (((x << 2) | (x >>> 30)) & 0x33333333) | (((x << 6) | (x >>> 26)) & ~0x33333333);
const shift3 = (x: number): number =>
  (((x << 1) | (x >>> 31)) & 0x11111111) | (((x << 5) | (x >>> 27)) & ~0x11111111);

/**
 * Update of AEGIS-128L: adds to each block the AES round of the one before it, and adds the text to
 * S0 and S4. The rounds start on a copy of the state at `PLANES`, and leave the next copy there.
 *
 * With sums s[r] = a[r] + a[r + 1], MixColumns makes row r into 2 s[r] + a[r + 1] + s[r + 2].
 * Doubling moves each plane up by one, and adds plane 7 into planes 0, 1, 3 and 4.
 */
export function update128(): void {
  subBytes(4);
  const top0 = shift0(round0[7]) ^ shift1(round1[7]);
  const top1 = shift1(round1[7]) ^ shift2(round2[7]);
  const top2 = shift2(round2[7]) ^ shift3(round3[7]);
  let doubled0 = 0;
  let doubled1 = 0;
  let doubled2 = 0;
  for (let i = 0; i < 8; i++) {
    if (i < 5 && i !== 2) {
      doubled0 ^= top0;
      doubled1 ^= top1;
      doubled2 ^= top2;
    }
    const a0 = shift0(round0[i]);
    const a1 = shift1(round1[i]);
    const a2 = shift2(round2[i]);
    const a3 = shift3(round3[i]);
    const sum0 = a0 ^ a1;
    const sum2 = a2 ^ a3;
    const m = text[i];
    // The four sums add up to zero, so the fourth need not be kept.
    round3[i] = state3[i] ^= doubled0 ^ doubled1 ^ doubled2 ^ a2 ^ sum0 ^ ((m >> 12) & PAIR);
    round2[i] = state2[i] ^= doubled2 ^ a3 ^ sum0 ^ ((m >> 4) & PAIR);
    round1[i] = state1[i] ^= doubled1 ^ a0 ^ sum2 ^ ((m >> 8) & PAIR);
    round0[i] = state0[i] ^= doubled0 ^ a1 ^ sum2 ^ (m & PAIR);
    doubled0 = sum0;
    doubled1 = a1 ^ a2;
    doubled2 = sum2;
  }
}

const closeRing = (x: number): number => (x & 0x0fffffff) | ((x >> 20) << 28);

/**
 * Update of AEGIS-256, for a text whose second block is zero. S5 stands in for block 7, to come
 * before S0. Blocks 6 and 7 of the state collect bits that nothing reads.
 */
export function update256(): void {
  for (let i = 0; i < 8; i++) {
    round0[i] = closeRing(state0[i]);
    round1[i] = closeRing(state1[i]);
    round2[i] = closeRing(state2[i]);
    round3[i] = closeRing(state3[i]);
  }
  update128();
}

// Together these part two rows into their even and their odd blocks, with a block in each byte.
const evenBlocks = (a: number, b: number): number => (a & 0x0f0f0f0f) | ((b << 4) & ~0x0f0f0f0f);
const oddBlocks = (a: number, b: number): number => ((a >> 4) & 0x0f0f0f0f) | (b & ~0x0f0f0f0f);

/** The text becomes S1 ^ S6 ^ (S2 & S3) and S5 ^ S2 ^ (S6 & S7): one formula, four blocks apart. */
export function keystream128(): void {
  for (let i = 0; i < 8; i++) {
    let even = evenBlocks(state0[i], state2[i]);
    let odd = oddBlocks(state0[i], state2[i]);
    const low = odd ^ ((even << 8) | (even >>> 24)) ^ ((even & odd) >> 8);
    even = evenBlocks(state1[i], state3[i]);
    odd = oddBlocks(state1[i], state3[i]);
    const high = (odd << 8) ^ ((even << 16) | (even >>> 16)) ^ (even & odd);
    text[i] = (low & 0x00ff00ff) | (high & ~0x00ff00ff);
  }
}

/** Of two rows, in the low byte. */
function keystreamOfRows(a: number, b: number): number {
  const even = evenBlocks(a, b);
  const odd = oddBlocks(a, b);
  return (odd ^ ((even ^ odd) >> 16) ^ ((even & odd) >> 8)) & 0xff;
}

/** The text becomes S1 ^ S4 ^ S5 ^ (S2 & S3) and a block of zeros. */
export function keystream256(): void {
  for (let i = 0; i < 8; i++) {
    text[i] = keystreamOfRows(state0[i], state2[i]) | (keystreamOfRows(state1[i], state3[i]) << 8);
  }
}
