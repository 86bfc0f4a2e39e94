// POLYVAL (RFC 8452, section 3) without tables, and GHASH as its byte-reversed form (appendix A).
//
// Carry-less products come from integer ones, as in BearSSL: with two zero bits after each bit of
// the operands, carries land in those holes and are masked off. `Math.imul` keeps 32 bits, so the
// operands have 16, and three levels of Karatsuba make a product of 128 bits from 27 of them.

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

/** Of the low 16 bits. At most six terms meet at a bit, and their sum fits in the three it has. */
function multiply16(a: number, b: number): number {
  const a0 = a & 0x9249;
  const a1 = a & 0x2492;
  const a2 = a & 0x4924;
  const b0 = b & 0x9249;
  const b1 = b & 0x2492;
  const b2 = b & 0x4924;
  return (
    ((Math.imul(a0, b0) ^ Math.imul(a1, b2) ^ Math.imul(a2, b1)) & 0x49249249) |
    ((Math.imul(a0, b1) ^ Math.imul(a1, b0) ^ Math.imul(a2, b2)) & 0x92492492) |
    ((Math.imul(a0, b2) ^ Math.imul(a1, b1) ^ Math.imul(a2, b0)) & 0x24924924)
  );
}

/** Karatsuba's nine operands: low, high and their sum, for the low half, the high and their sum. */
function spread(to: number, w0: number, w1: number, w2: number, w3: number): void {
  words[to] = w0;
  words[to + 1] = w1;
  words[to + 2] = w0 ^ w1;
  words[to + 3] = w2;
  words[to + 4] = w3;
  words[to + 5] = w2 ^ w3;
  words[to + 6] = w0 ^ w2;
  words[to + 7] = w1 ^ w3;
  words[to + 8] = w0 ^ w1 ^ w2 ^ w3;
}

/** The nine products of 64 bits, joined by threes into 128 bits at words 0, 6 and 12. */
function multiplyOperands(): void {
  for (let i = 0; i < 9; i++) {
    const a = words[OPERANDS + i];
    const b = words[HASH_KEY + i];
    const low = multiply16(a, b);
    const high = multiply16(a >> 16, b >> 16);
    const middle = multiply16(a ^ (a >> 16), b ^ (b >> 16)) ^ low ^ high;
    words[PRODUCTS + 2 * i] = low ^ (middle << 16);
    words[PRODUCTS + 2 * i + 1] = high ^ (middle >>> 16);
  }
  for (let at = PRODUCTS; at < PRODUCTS + 18; at += 6) {
    const shared = words[at + 1] ^ words[at + 2];
    words[at + 1] = shared ^ words[at] ^ words[at + 4];
    words[at + 2] = shared ^ words[at + 3] ^ words[at + 5];
  }
}

// Montgomery reduction adds w (x^128 + x^127 + x^126 + x^121 + 1) to cancel each low word w. These
// are the parts of that which land three and four words higher.
const threeUp = (w: number): number => (w << 31) ^ (w << 30) ^ (w << 25);
const fourUp = (w: number): number => w ^ (w >>> 1) ^ (w >>> 2) ^ (w >>> 7);

/** Joins the three products of 128 bits, and makes the sum their product times x^-128. */
function reduce(): void {
  const c0 = words[PRODUCTS];
  const c1 = words[PRODUCTS + 1];
  const c6 = words[PRODUCTS + 8];
  const c7 = words[PRODUCTS + 9];
  const shared0 = words[PRODUCTS + 2] ^ words[PRODUCTS + 6];
  const shared1 = words[PRODUCTS + 3] ^ words[PRODUCTS + 7];
  const c2 = shared0 ^ c0 ^ words[PRODUCTS + 12];
  const c3 = shared1 ^ c1 ^ words[PRODUCTS + 13] ^ threeUp(c0);
  words[HASH_SUM] = shared0 ^ c6 ^ words[PRODUCTS + 14] ^ fourUp(c0) ^ threeUp(c1);
  words[HASH_SUM + 1] = shared1 ^ c7 ^ words[PRODUCTS + 15] ^ fourUp(c1) ^ threeUp(c2);
  words[HASH_SUM + 2] = c6 ^ fourUp(c2) ^ threeUp(c3);
  words[HASH_SUM + 3] = c7 ^ fourUp(c3);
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
    spread(HASH_KEY, w0, w1, w2, w3);
    return;
  }
  // GHASH's key is also multiplied by x.
  const top = (w3 << 1) ^ (w2 >>> 31) ^ ((w3 >> 31) & 0xc2000000);
  spread(HASH_KEY, (w0 << 1) | (w3 >>> 31), (w1 << 1) | (w0 >>> 31), (w2 << 1) | (w1 >>> 31), top);
}

/** Takes `length` bytes into the sum, with zeros to fill the last block. */
export function hashBlocks(at: number, length: number, isGhash: boolean): void {
  for (const end = at + length; at < end; at += 16) {
    let from = at;
    if (end - at < 16) {
      from = BATCH_AT;
      for (let i = 0; i < 16; i++) bytes[from + i] = at + i < end ? bytes[at + i] : 0;
    }
    const first = isGhash ? from + 12 : from;
    const stride = isGhash ? -4 : 4;
    spread(
      OPERANDS,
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
