// Poly1305 (RFC 8439, section 2.5) in floating point, after Bernstein's "The Poly1305-AES
// message-authentication code". Each block takes h to (h + block) r, modulo p = 2^130 - 5.
//
// h is four signed integers, in doubles, of which limb i weighs 2^32i. Each word of r is split at
// bit 14, so that every sum of products is exact. No value is ever subnormal, so each operation
// takes a fixed time.

import { KEY_AT, STATE_AT } from '../engine/abi.js';
import type { PortableCipher } from './driver.js';
import { bytes, doublesAt, view, wordsAt } from './memory.js';

// The state leaves room before it for that of a stream cipher. The key is r and then s.
const h = /* @__PURE__ */ doublesAt(STATE_AT + 184, 4);
const key = /* @__PURE__ */ wordsAt(STATE_AT + 216, 8);
const LAST_BLOCK_AT = STATE_AT + 248;
export const STATE_END = 264;

/** V8 treats a view as a constant only in the module that holds it. */
const data = view;

/** Takes the 32-byte key from byte `at` of the frame. */
export function setKey(at: number): void {
  for (let i = 0; i < 4; i++) {
    key[i] = data.getInt32(at + 4 * i, true) & (i ? 0x0ffffffc : 0x0fffffff);
    key[4 + i] = data.getInt32(at + 16 + 4 * i, true);
    h[i] = 0;
  }
}

/** Takes in a message. A last short block ends in a one, or is filled with zeros if `padded`. */
export function update(at: number, length: number, padded: boolean): void {
  const rest = length & 15;
  const restAt = at + length - rest;
  if (at < restAt) blocks(at, restAt, 1);
  if (rest > 0) {
    for (let i = 0; i < 16; i++) bytes[LAST_BLOCK_AT + i] = i < rest ? bytes[restAt + i] : 0;
    if (!padded) bytes[LAST_BLOCK_AT + rest] = 1;
    blocks(LAST_BLOCK_AT, LAST_BLOCK_AT + 16, padded ? 1 : 0);
  }
}

// Adding and subtracting 3 * 2^(51 + k) rounds to the nearest multiple of 2^k.
const ROUND_0 = 3 * 2 ** 51;
const ROUND_32 = 3 * 2 ** 83;
const ROUND_34 = 3 * 2 ** 85;

const LOW = 2 ** 14 - 1;

// biome-ignore format: laid out as a table of products
function blocks(start: number, end: number, topBit: number): void {
  // Word j of r is aj + bj. Where a product wraps past 2^128 = 5 / 4, it takes cj + dj instead.
  // Those are whole numbers, since clamping makes the three upper words multiples of 4.
  const a0 = key[0] & LOW, a1 = key[1] & LOW, a2 = key[2] & LOW, a3 = key[3] & LOW;
  const b0 = key[0] - a0, b1 = key[1] - a1, b2 = key[2] - a2, b3 = key[3] - a3;
  const c1 = a1 * 1.25, c2 = a2 * 1.25, c3 = a3 * 1.25;
  const d1 = b1 * 1.25, d2 = b2 * 1.25, d3 = b3 * 1.25;
  const top = topBit * 2 ** 32;
  let h0 = h[0], h1 = h[1], h2 = h[2], h3 = h[3];
  for (let at = start; at < end; at += 16) {
    // The magnitudes of these add up to less than 13 * 2^32, and a carry is under a twelfth of that.
    const x0 = h0 + data.getUint32(at, true);
    const x1 = h1 + data.getUint32(at + 4, true);
    const x2 = h2 + data.getUint32(at + 8, true);
    const x3 = h3 + (data.getUint32(at + 12, true) + top);

    // So a low sum is below 2^51, and a high one is 2^14 times such a number. The two do not add
    // exactly, but any nearby multiple of 2^32 serves as a carry. What is left of them is exact,
    // and within about 2^31 of zero, or 2^33 in the top limb. Storing each limb before the next is
    // begun keeps V8 from making all 32 products first, and spilling them.
    const low0 = x0 * a0 + x1 * c3 + x2 * c2 + x3 * c1, high0 = x0 * b0 + x1 * d3 + x2 * d2 + x3 * d1;
    const carry0 = high0 + low0 + ROUND_32 - ROUND_32;
    h0 = h[0] = high0 - carry0 + low0;
    const low1 = x0 * a1 + x1 * a0 + x2 * c3 + x3 * c2, high1 = x0 * b1 + x1 * b0 + x2 * d3 + x3 * d2;
    const carry1 = high1 + low1 + ROUND_32 - ROUND_32;
    h1 = h[1] = high1 - carry1 + (low1 + carry0 * 2 ** -32);
    const low2 = x0 * a2 + x1 * a1 + x2 * a0 + x3 * c3, high2 = x0 * b2 + x1 * b1 + x2 * b0 + x3 * d3;
    const carry2 = high2 + low2 + ROUND_32 - ROUND_32;
    h2 = h[2] = high2 - carry2 + (low2 + carry1 * 2 ** -32);
    const low3 = x0 * a3 + x1 * a2 + x2 * a1 + x3 * a0, high3 = x0 * b3 + x1 * b2 + x2 * b1 + x3 * b0;
    const carry3 = high3 + low3 + ROUND_34 - ROUND_34;
    h3 = h[3] = high3 - carry3 + (low3 + carry2 * 2 ** -32);
    h0 += carry3 * (5 * 2 ** -34);
  }
  h[0] = h0;
}

/**
 * Adds `addend` to h and carries, so that limbs 0 to 2 are from 0 to 2^32 and limb 3 from 0 to
 * 2^34. Returns the multiple of 2^130 that it took out.
 */
function normalize(addend: number): number {
  let carry = addend;
  for (let i = 0; i < 4; i++) {
    const sum = h[i] + carry;
    const radix = i < 3 ? 2 ** 32 : 2 ** 34;
    // Rounds down: the sum less just under a half, rounded to nearest.
    carry = (sum + 0.5) * (1 / radix) - 0.5 + ROUND_0 - ROUND_0;
    h[i] = sum - carry * radix;
  }
  return carry;
}

/** Writes the 16-byte tag at byte `at` of the frame. */
export function finish(at: number): void {
  // h is within 0.76 * 2^130 of zero, and so within p. If it is negative, carrying adds 2^130 and
  // returns -1, and taking off 5 makes that p.
  normalize(5 * normalize(0));
  for (let i = 0; i < 4; i++) h[i] += key[4 + i] >>> 0;
  normalize(0);
  for (let i = 0; i < 4; i++) data.setUint32(at + 4 * i, h[i], true);
}

export const poly1305: PortableCipher = {
  keyBytes: STATE_END,
  stateBytes: STATE_END,
  setKey: () => setKey(KEY_AT),
  authenticate: (at, length) => update(at, length, false),
  finish,
};
