// POLYVAL (RFC 8452, section 3) without tables, and GHASH as its byte-reversed form (appendix A).
//
// Carry-less products come from integer ones, as in BearSSL: with two zero bits after each bit of
// the operands, carries land in those holes and are masked off. Bitwise operators keep 32 bits, so
// the operands have 16. Then at most six terms meet at a bit, and their sum fits in the three it
// has. Three levels of Karatsuba make a product of 128 bits from 27 of them.

import { KEY_AT } from '../../engine/abi.js';
import type { PortableCipher } from '../driver.js';
import { bytes, view } from '../memory.js';
import { stateWords } from './planes.js';
import {
  BATCH_AT,
  HASH_KEY,
  HASH_SUM,
  KEY_BYTES,
  OPERANDS,
  PRODUCTS,
  STATE_BYTES,
} from './state.js';

const words = /* @__PURE__ */ stateWords();
/** V8 treats a view as a constant only in the module that holds it. */
const data = view;

/**
 * Added to one factor, this changes only bits 31 and up of a product, which are not used. It keeps
 * the product from an interpreter's path for small integers, which branches on a zero. Products stay
 * below 2^48, and so are exact without `Math.imul`, which an interpreter would have to call.
 */
const BIAS = 0x80000000;

/** The key's nine operands: low, high and their sum, for the low half, the high and their sum. */
function spread(w0: number, w1: number, w2: number, w3: number): void {
  words[HASH_KEY] = w0;
  words[HASH_KEY + 1] = w1;
  words[HASH_KEY + 2] = w0 ^ w1;
  words[HASH_KEY + 3] = w2;
  words[HASH_KEY + 4] = w3;
  words[HASH_KEY + 5] = w2 ^ w3;
  words[HASH_KEY + 6] = w0 ^ w2;
  words[HASH_KEY + 7] = w1 ^ w3;
  words[HASH_KEY + 8] = w0 ^ w1 ^ w2 ^ w3;
}

/** For each whole block, makes the sum w into (w + block) times the key times x^-128. */
// biome-ignore format: the words of a number share a line
function multiplyBlocks(start: number, end: number, isGhash: boolean): void {
  const state = words, isLittle = !isGhash, first = isGhash ? 12 : 0, stride = isGhash ? -4 : 4;
  let w0 = state[HASH_SUM], w1 = state[HASH_SUM + 1], w2 = state[HASH_SUM + 2], w3 = state[HASH_SUM + 3];
  for (let at = start; at < end; at += 16) {
    w0 ^= data.getInt32(at + first, isLittle);
    w1 ^= data.getInt32(at + first + stride, isLittle);
    w2 ^= data.getInt32(at + first + 2 * stride, isLittle);
    w3 ^= data.getInt32(at + first + 3 * stride, isLittle);
    // As `spread` does for the key.
    state[OPERANDS] = w0; state[OPERANDS + 1] = w1; state[OPERANDS + 2] = w0 ^ w1;
    state[OPERANDS + 3] = w2; state[OPERANDS + 4] = w3; state[OPERANDS + 5] = w2 ^ w3;
    state[OPERANDS + 6] = w0 ^ w2; state[OPERANDS + 7] = w1 ^ w3; state[OPERANDS + 8] = w0 ^ w1 ^ w2 ^ w3;

    // The nine products of 64 bits, each from three of 16-bit halves.
    for (let i = 0; i < 9; i++) {
      const to = PRODUCTS + 2 * i;
      const aLow = state[OPERANDS + i], aHigh = aLow >> 16, aSum = aLow ^ aHigh;
      const bLow = state[HASH_KEY + i], bHigh = bLow >> 16, bSum = bLow ^ bHigh;

      let a0 = aLow & 0x9249, a1 = aLow & 0x2492, a2 = aLow & 0x4924;
      let b0 = (bLow & 0x9249) + BIAS, b1 = (bLow & 0x2492) + BIAS, b2 = (bLow & 0x4924) + BIAS;
      const low =
        (((a0 * b0) ^ (a1 * b2) ^ (a2 * b1)) & 0x49249249) +
        (((a0 * b1) ^ (a1 * b0) ^ (a2 * b2)) & 0x12492492) +
        (((a0 * b2) ^ (a1 * b1) ^ (a2 * b0)) & 0x24924924);

      a0 = aHigh & 0x9249; a1 = aHigh & 0x2492; a2 = aHigh & 0x4924;
      b0 = (bHigh & 0x9249) + BIAS; b1 = (bHigh & 0x2492) + BIAS; b2 = (bHigh & 0x4924) + BIAS;
      const high =
        (((a0 * b0) ^ (a1 * b2) ^ (a2 * b1)) & 0x49249249) +
        (((a0 * b1) ^ (a1 * b0) ^ (a2 * b2)) & 0x12492492) +
        (((a0 * b2) ^ (a1 * b1) ^ (a2 * b0)) & 0x24924924);
      // A store here keeps V8 from making all 27 integer products first, and spilling them.
      state[to + 1] = high;

      a0 = aSum & 0x9249; a1 = aSum & 0x2492; a2 = aSum & 0x4924;
      b0 = (bSum & 0x9249) + BIAS; b1 = (bSum & 0x2492) + BIAS; b2 = (bSum & 0x4924) + BIAS;
      const ofSums =
        (((a0 * b0) ^ (a1 * b2) ^ (a2 * b1)) & 0x49249249) +
        (((a0 * b1) ^ (a1 * b0) ^ (a2 * b2)) & 0x12492492) +
        (((a0 * b2) ^ (a1 * b1) ^ (a2 * b0)) & 0x24924924);

      const middle = ofSums ^ low ^ high;
      state[to] = low ^ (middle << 16);
      state[to + 1] = high ^ (middle >>> 16);
    }

    // By threes, into the products of 128 bits: of the low halves, the high, and their sums.
    let shared = state[PRODUCTS + 1] ^ state[PRODUCTS + 2];
    const l0 = state[PRODUCTS], l3 = state[PRODUCTS + 3];
    const l1 = shared ^ l0 ^ state[PRODUCTS + 4], l2 = shared ^ l3 ^ state[PRODUCTS + 5];
    shared = state[PRODUCTS + 7] ^ state[PRODUCTS + 8];
    const h0 = state[PRODUCTS + 6], h3 = state[PRODUCTS + 9];
    const h1 = shared ^ h0 ^ state[PRODUCTS + 10], h2 = shared ^ h3 ^ state[PRODUCTS + 11];
    shared = state[PRODUCTS + 13] ^ state[PRODUCTS + 14];
    const s0 = state[PRODUCTS + 12], s3 = state[PRODUCTS + 15];
    const s1 = shared ^ s0 ^ state[PRODUCTS + 16], s2 = shared ^ s3 ^ state[PRODUCTS + 17];

    // And those into one of 256 bits: c0 to c3, and then w0 to w3.
    const shared0 = l2 ^ h0, shared1 = l3 ^ h1;
    const c0 = l0, c1 = l1, c2 = shared0 ^ l0 ^ s0;
    let c3 = shared1 ^ l1 ^ s1;
    w0 = shared0 ^ h2 ^ s2; w1 = shared1 ^ h3 ^ s3; w2 = h2; w3 = h3;

    // Montgomery reduction adds c (x^128 + x^127 + x^126 + x^121 + 1) to cancel each low word c.
    // The rest of that lands three and four words higher.
    c3 ^= (c0 << 31) ^ (c0 << 30) ^ (c0 << 25); w0 ^= c0 ^ (c0 >>> 1) ^ (c0 >>> 2) ^ (c0 >>> 7);
    w0 ^= (c1 << 31) ^ (c1 << 30) ^ (c1 << 25); w1 ^= c1 ^ (c1 >>> 1) ^ (c1 >>> 2) ^ (c1 >>> 7);
    w1 ^= (c2 << 31) ^ (c2 << 30) ^ (c2 << 25); w2 ^= c2 ^ (c2 >>> 1) ^ (c2 >>> 2) ^ (c2 >>> 7);
    w2 ^= (c3 << 31) ^ (c3 << 30) ^ (c3 << 25); w3 ^= c3 ^ (c3 >>> 1) ^ (c3 >>> 2) ^ (c3 >>> 7);
  }
  state[HASH_SUM] = w0; state[HASH_SUM + 1] = w1; state[HASH_SUM + 2] = w2; state[HASH_SUM + 3] = w3;
}

/** Word `i` of the block at `at`, whose bytes GHASH takes in reverse. */
function wordOf(at: number, i: number, isGhash: boolean): number {
  return isGhash ? view.getInt32(at + 12 - 4 * i) : view.getInt32(at + 4 * i, true);
}

export function setHashKey(at: number, isGhash: boolean): void {
  const w0 = wordOf(at, 0, isGhash);
  const w1 = wordOf(at, 1, isGhash);
  const w2 = wordOf(at, 2, isGhash);
  const w3 = wordOf(at, 3, isGhash);
  if (!isGhash) {
    spread(w0, w1, w2, w3);
    return;
  }
  // GHASH's key is also multiplied by x.
  const top = (w3 << 1) ^ (w2 >>> 31) ^ ((w3 >> 31) & 0xc2000000);
  spread((w0 << 1) | (w3 >>> 31), (w1 << 1) | (w0 >>> 31), (w2 << 1) | (w1 >>> 31), top);
}

/** Takes `length` bytes into the sum, with zeros to fill the last block. */
export function hashBlocks(at: number, length: number, isGhash: boolean): void {
  const rest = length & 15;
  const restAt = at + length - rest;
  if (at < restAt) multiplyBlocks(at, restAt, isGhash);
  if (rest > 0) {
    for (let i = 0; i < 16; i++) bytes[BATCH_AT + i] = i < rest ? bytes[restAt + i] : 0;
    multiplyBlocks(BATCH_AT, BATCH_AT + 16, isGhash);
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
