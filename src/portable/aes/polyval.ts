// POLYVAL (RFC 8452, section 3) without tables, and GHASH as its byte-reversed form (appendix A).
//
// Carry-less products come from integer ones, as in BearSSL: with two zero bits after each bit of
// the operands, carries land in those holes and are masked off. Bitwise operators keep 32 bits, so
// the operands have 16, and three levels of Karatsuba make a product of 128 bits from 27 of them.

import { KEY_AT } from '../../engine/abi.js';
import type { PortableCipher } from '../driver.js';
import { bytes, view } from '../memory.js';
import { stateWords } from './planes.js';
import {
  BATCH_AT,
  HAS_HASH_PIECES,
  HASH_KEY,
  HASH_PIECES_AT,
  HASH_SUM,
  KEY_BYTES,
  OPERANDS,
  PRODUCTS,
  STATE_BYTES,
} from './state.js';

const words = /* @__PURE__ */ stateWords();
const pieces = /* @__PURE__ */ keyPieces();

function keyPieces(): Uint32Array {
  return new Uint32Array(bytes.buffer, HASH_PIECES_AT, 81);
}

/** Karatsuba's nine operands: low, high and their sum, for the low half, the high and their sum. */
function spread(w0: number, w1: number, w2: number, w3: number): void {
  words[OPERANDS] = w0;
  words[OPERANDS + 1] = w1;
  words[OPERANDS + 2] = w0 ^ w1;
  words[OPERANDS + 3] = w2;
  words[OPERANDS + 4] = w3;
  words[OPERANDS + 5] = w2 ^ w3;
  words[OPERANDS + 6] = w0 ^ w2;
  words[OPERANDS + 7] = w1 ^ w3;
  words[OPERANDS + 8] = w0 ^ w1 ^ w2 ^ w3;
}

/**
 * Cuts the low 16 bits of `half` into three pieces, each of every third bit.
 *
 * Each also gets bit 31. That changes only bit 31 and above of a product, which are not used. It
 * keeps the product from an interpreter's path for small integers, which branches on a zero.
 */
function cut(to: number, half: number): void {
  pieces[to] = (half & 0x9249) | 0x80000000;
  pieces[to + 1] = (half & 0x2492) | 0x80000000;
  pieces[to + 2] = (half & 0x4924) | 0x80000000;
}

/** Cuts the low half, the high and their sum, for each operand of the key. */
function cutKey(): void {
  words[HAS_HASH_PIECES] = 1;
  spread(words[HASH_KEY], words[HASH_KEY + 1], words[HASH_KEY + 2], words[HASH_KEY + 3]);
  for (let i = 0; i < 9; i++) {
    const b = words[OPERANDS + i];
    cut(9 * i, b);
    cut(9 * i + 3, b >> 16);
    cut(9 * i + 6, b ^ (b >> 16));
  }
}

/**
 * The nine products of 64 bits, each from three of 16-bit halves. At most six terms meet at a bit of
 * an integer product, and their sum fits in the three bits that it has.
 *
 * The products are below 2^48, and so are exact without `Math.imul`, which an interpreter must call.
 * Storing each half before the next is begun keeps V8 from making all 27 first, and spilling them.
 */
// biome-ignore format: laid out as three tables of products
function multiplyOperands(): void {
  const state = words, key = pieces;
  for (let i = 0; i < 9; i++) {
    const to = PRODUCTS + 2 * i, from = 9 * i;
    const aLow = state[OPERANDS + i], aHigh = aLow >> 16, aSum = aLow ^ aHigh;

    let a0 = aLow & 0x9249, a1 = aLow & 0x2492, a2 = aLow & 0x4924;
    let b0 = key[from], b1 = key[from + 1], b2 = key[from + 2];
    const low =
      (((a0 * b0) ^ (a1 * b2) ^ (a2 * b1)) & 0x49249249) +
      (((a0 * b1) ^ (a1 * b0) ^ (a2 * b2)) & 0x12492492) +
      (((a0 * b2) ^ (a1 * b1) ^ (a2 * b0)) & 0x24924924);
    state[to] = low;

    a0 = aHigh & 0x9249; a1 = aHigh & 0x2492; a2 = aHigh & 0x4924;
    b0 = key[from + 3]; b1 = key[from + 4]; b2 = key[from + 5];
    const high =
      (((a0 * b0) ^ (a1 * b2) ^ (a2 * b1)) & 0x49249249) +
      (((a0 * b1) ^ (a1 * b0) ^ (a2 * b2)) & 0x12492492) +
      (((a0 * b2) ^ (a1 * b1) ^ (a2 * b0)) & 0x24924924);
    state[to + 1] = high;

    a0 = aSum & 0x9249; a1 = aSum & 0x2492; a2 = aSum & 0x4924;
    b0 = key[from + 6]; b1 = key[from + 7]; b2 = key[from + 8];
    const ofSums =
      (((a0 * b0) ^ (a1 * b2) ^ (a2 * b1)) & 0x49249249) +
      (((a0 * b1) ^ (a1 * b0) ^ (a2 * b2)) & 0x12492492) +
      (((a0 * b2) ^ (a1 * b1) ^ (a2 * b0)) & 0x24924924);

    const middle = ofSums ^ low ^ high;
    state[to] = low ^ (middle << 16);
    state[to + 1] = high ^ (middle >>> 16);
  }
}

/** Joins the nine products, and makes the sum their whole product times x^-128. */
// biome-ignore format: the words of a number share a line
function reduce(): void {
  // By threes, into the products of 128 bits: of the low halves, of the high, and of their sums.
  let shared = words[PRODUCTS + 1] ^ words[PRODUCTS + 2];
  const l0 = words[PRODUCTS], l3 = words[PRODUCTS + 3];
  const l1 = shared ^ l0 ^ words[PRODUCTS + 4], l2 = shared ^ l3 ^ words[PRODUCTS + 5];
  shared = words[PRODUCTS + 7] ^ words[PRODUCTS + 8];
  const h0 = words[PRODUCTS + 6], h3 = words[PRODUCTS + 9];
  const h1 = shared ^ h0 ^ words[PRODUCTS + 10], h2 = shared ^ h3 ^ words[PRODUCTS + 11];
  shared = words[PRODUCTS + 13] ^ words[PRODUCTS + 14];
  const s0 = words[PRODUCTS + 12], s3 = words[PRODUCTS + 15];
  const s1 = shared ^ s0 ^ words[PRODUCTS + 16], s2 = shared ^ s3 ^ words[PRODUCTS + 17];

  // And those into one of 256 bits.
  const shared0 = l2 ^ h0, shared1 = l3 ^ h1;
  const c0 = l0, c1 = l1, c2 = shared0 ^ l0 ^ s0;
  let c3 = shared1 ^ l1 ^ s1, c4 = shared0 ^ h2 ^ s2, c5 = shared1 ^ h3 ^ s3, c6 = h2, c7 = h3;

  // Montgomery reduction adds c (x^128 + x^127 + x^126 + x^121 + 1) to cancel each low word c. The
  // rest of that lands three and four words higher.
  c3 ^= (c0 << 31) ^ (c0 << 30) ^ (c0 << 25); c4 ^= c0 ^ (c0 >>> 1) ^ (c0 >>> 2) ^ (c0 >>> 7);
  c4 ^= (c1 << 31) ^ (c1 << 30) ^ (c1 << 25); c5 ^= c1 ^ (c1 >>> 1) ^ (c1 >>> 2) ^ (c1 >>> 7);
  c5 ^= (c2 << 31) ^ (c2 << 30) ^ (c2 << 25); c6 ^= c2 ^ (c2 >>> 1) ^ (c2 >>> 2) ^ (c2 >>> 7);
  c6 ^= (c3 << 31) ^ (c3 << 30) ^ (c3 << 25); c7 ^= c3 ^ (c3 >>> 1) ^ (c3 >>> 2) ^ (c3 >>> 7);
  words[HASH_SUM] = c4; words[HASH_SUM + 1] = c5; words[HASH_SUM + 2] = c6; words[HASH_SUM + 3] = c7;
}

/** Word `i` of the block at `at`, whose bytes GHASH takes in reverse. */
function wordOf(at: number, i: number, isGhash: boolean): number {
  return isGhash ? view.getInt32(at + 12 - 4 * i) : view.getInt32(at + 4 * i, true);
}

export function setHashKey(at: number, isGhash: boolean): void {
  words[HAS_HASH_PIECES] = 0;
  for (let i = 0; i < 4; i++) words[HASH_KEY + i] = wordOf(at, i, isGhash);
  if (!isGhash) return;

  // GHASH's key is also multiplied by x.
  const top = words[HASH_KEY + 3] >> 31;
  for (let i = HASH_KEY + 3; i > HASH_KEY; i--) words[i] = (words[i] << 1) | (words[i - 1] >>> 31);
  words[HASH_KEY] = (words[HASH_KEY] << 1) | (top & 1);
  words[HASH_KEY + 3] ^= top & 0xc2000000;
}

/** Takes `length` bytes into the sum, with zeros to fill the last block. */
export function hashBlocks(at: number, length: number, isGhash: boolean): void {
  if (!words[HAS_HASH_PIECES]) cutKey();
  for (const end = at + length; at < end; at += 16) {
    let from = at;
    if (end - at < 16) {
      from = BATCH_AT;
      for (let i = 0; i < 16; i++) bytes[from + i] = at + i < end ? bytes[at + i] : 0;
    }
    const first = isGhash ? from + 12 : from;
    const stride = isGhash ? -4 : 4;
    spread(
      words[HASH_SUM] ^ view.getInt32(first, !isGhash),
      words[HASH_SUM + 1] ^ view.getInt32(first + stride, !isGhash),
      words[HASH_SUM + 2] ^ view.getInt32(first + 2 * stride, !isGhash),
      words[HASH_SUM + 3] ^ view.getInt32(first + 3 * stride, !isGhash),
    );
    multiplyOperands();
    reduce();
  }
}

export function writeHash(at: number, isGhash: boolean): void {
  for (let i = 0; i < 4; i++) {
    view.setInt32(isGhash ? at + 12 - 4 * i : at + 4 * i, words[HASH_SUM + i], !isGhash);
  }
}

function hashKernel(isGhash: boolean): PortableCipher {
  return {
    keyBytes: KEY_BYTES,
    stateBytes: STATE_BYTES,
    setKey: () => setHashKey(KEY_AT, isGhash),
    authenticate: (at, length) => hashBlocks(at, length, isGhash),
    finish: (at) => writeHash(at, isGhash),
  };
}

export const ghash: PortableCipher = /* @__PURE__ */ hashKernel(true);
export const polyval: PortableCipher = /* @__PURE__ */ hashKernel(false);
