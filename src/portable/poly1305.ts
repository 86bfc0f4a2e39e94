// Poly1305 (RFC 8439, section 2.5) in floating point, after Bernstein's "The Poly1305-AES
// message-authentication code". Each block takes h to (h + block) r, modulo p = 2^130 - 5.
//
// h / 2^130 is the sum of four signed limbs, in doubles, of which limb i counts in units of
// 2^(32i - 130). Each word of r is split at bit 14, so that every sum of products is exact. No value
// is ever subnormal, so each operation takes a fixed time.
//
// Limbs that were whole numbers would be plainer. But V8 then adds them in integer registers, which
// is a third slower, and branches on whether each is zero as it converts it.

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

// The unit of each limb. What is carried out of the last is a whole number: that many 2^130.
const UNIT_0 = 2 ** -130;
const UNIT_1 = 2 ** -98;
const UNIT_2 = 2 ** -66;
const UNIT_3 = 2 ** -34;
const UNITS = [UNIT_0, UNIT_1, UNIT_2, UNIT_3, 1];

/** Adding and subtracting this many units rounds to the nearest whole number of them. */
const ROUND = 3 * 2 ** 51;
/** 2^130 = 5, modulo p. */
const WRAP = 5 * 2 ** -130;

const LOW = 2 ** 14 - 1;

// biome-ignore format: laid out as a table of products
function blocks(start: number, end: number, topBit: number): void {
  // Word j of r, at its weight, is aj + bj. A product past the last limb takes cj + dj instead. It is
  // a whole number of units, since clamping makes the three upper words multiples of 4.
  const a0 = key[0] & LOW,             b0 = key[0] & ~LOW;
  const a1 = (key[1] & LOW) * 2 ** 32, b1 = (key[1] & ~LOW) * 2 ** 32, c1 = a1 * WRAP, d1 = b1 * WRAP;
  const a2 = (key[2] & LOW) * 2 ** 64, b2 = (key[2] & ~LOW) * 2 ** 64, c2 = a2 * WRAP, d2 = b2 * WRAP;
  const a3 = (key[3] & LOW) * 2 ** 96, b3 = (key[3] & ~LOW) * 2 ** 96, c3 = a3 * WRAP, d3 = b3 * WRAP;
  const top = topBit / 4;
  let h0 = h[0], h1 = h[1], h2 = h[2], h3 = h[3];
  for (let at = start; at < end; at += 16) {
    // Each in its own units, the magnitudes of these add up to less than 13 * 2^32, and a carry is
    // under a twelfth of that.
    const x0 = h0 + data.getUint32(at, true) * UNIT_0;
    const x1 = h1 + data.getUint32(at + 4, true) * UNIT_1;
    const x2 = h2 + data.getUint32(at + 8, true) * UNIT_2;
    const x3 = h3 + (data.getUint32(at + 12, true) * UNIT_3 + top);

    // So a low sum is below 2^51 units, and a high one is 2^14 times such a number. The two do not
    // add exactly, but any nearby multiple of the next unit serves as a carry. What is left of them
    // is exact, and within about 2^31 units of zero, or 2^33 in the top limb.
    //
    // x0 is the last to be ready, so it is added last. Storing each limb before the next is begun
    // keeps V8 from making all 32 products first, and spilling them.
    const low0 = x1 * c3 + x2 * c2 + x3 * c1 + x0 * a0, high0 = x1 * d3 + x2 * d2 + x3 * d1 + x0 * b0;
    const carry0 = high0 + low0 + ROUND * UNIT_1 - ROUND * UNIT_1;
    h0 = h[0] = high0 - carry0 + low0;
    const low1 = x1 * a0 + x2 * c3 + x3 * c2 + x0 * a1, high1 = x1 * b0 + x2 * d3 + x3 * d2 + x0 * b1;
    const carry1 = high1 + low1 + ROUND * UNIT_2 - ROUND * UNIT_2;
    h1 = h[1] = high1 - carry1 + (low1 + carry0);
    const low2 = x1 * a1 + x2 * a0 + x3 * c3 + x0 * a2, high2 = x1 * b1 + x2 * b0 + x3 * d3 + x0 * b2;
    const carry2 = high2 + low2 + ROUND * UNIT_3 - ROUND * UNIT_3;
    h2 = h[2] = high2 - carry2 + (low2 + carry1);
    const low3 = x1 * a2 + x2 * a1 + x3 * a0 + x0 * a3, high3 = x1 * b2 + x2 * b1 + x3 * b0 + x0 * b3;
    const carry3 = high3 + low3 + ROUND - ROUND;
    h3 = h[3] = high3 - carry3 + (low3 + carry2);
    h0 += carry3 * WRAP;
  }
  h[0] = h0;
}

/**
 * Adds `addend` to the first limb and carries, so that each is from 0 to the unit of the next.
 * Returns the multiple of 2^130 that it took out of h.
 */
function normalize(addend: number): number {
  let carry = addend;
  for (let i = 0; i < 4; i++) {
    const sum = h[i] + carry;
    const next = UNITS[i + 1];
    // Rounds down: the sum less just under half of the next unit, rounded to nearest.
    carry = sum - (next - UNITS[i]) * 0.5 + ROUND * next - ROUND * next;
    h[i] = sum - carry;
  }
  return carry;
}

/** Writes the 16-byte tag at byte `at` of the frame. */
export function finish(at: number): void {
  // h is within 0.76 * 2^130 of zero, and so within p. If it is negative, carrying adds 2^130 and
  // returns -1, and taking off 5 makes that p.
  normalize(normalize(0) * WRAP);
  for (let i = 0; i < 4; i++) h[i] += (key[4 + i] >>> 0) * UNITS[i];
  normalize(0);
  for (let i = 0; i < 4; i++) data.setUint32(at + 4 * i, h[i] * (1 / UNITS[i]), true);
}

export const poly1305: PortableCipher = {
  keyBytes: STATE_END,
  stateBytes: STATE_END,
  setKey: () => setKey(KEY_AT),
  authenticate: (at, length) => update(at, length, false),
  finish,
};
