// Poly1305 (RFC 8439, section 2.5) in floating point, after Bernstein's "The Poly1305-AES
// message-authentication code". Each block takes h to (h + block) r, modulo p = 2^130 - 5.
//
// A number is the sum of six doubles, where limb i is a multiple of 2^22i. A double is exact up to
// 2^53 of those units, and the bounds below are in them. No value is ever subnormal, so each
// operation takes a fixed time.

import { KEY_AT, STATE_AT } from '../base/frame.js';
import type { PortableCipher } from './driver.js';
import { bytes, doublesAt, view } from './memory.js';

// The state leaves room before it for that of a stream cipher.
const h = /* @__PURE__ */ doublesAt(STATE_AT + 184, 6);
const r = /* @__PURE__ */ doublesAt(STATE_AT + 232, 6);
const S_AT = STATE_AT + 280;
const LAST_BLOCK_AT = STATE_AT + 296;
export const STATE_END = 312;

/** 2^130 = 5, so multiplying a multiple of 2^132 by this leaves it the same modulo p. */
const WRAP = 5 * 2 ** -130;

/** Takes the 32-byte key from byte `at` of the frame, and clamps it there. */
export function setKey(at: number): void {
  for (let i = 0; i < 16; i++) {
    bytes[at + i] &= i % 4 === 3 ? 0x0f : i % 4 === 0 && i > 0 ? 0xfc : 0xff;
    bytes[S_AT + i] = bytes[at + 16 + i];
  }
  // Taken in as a block and multiplied by 1, r comes out split into limbs.
  for (let i = 0; i < 6; i++) h[i] = r[i] = 0;
  r[0] = 1;
  blocks(at, at + 16, 0);
  for (let i = 0; i < 6; i++) {
    r[i] = h[i];
    h[i] = 0;
  }
}

/** Takes in a message. A last short block ends in a one, or is filled with zeros if `padded`. */
export function update(at: number, length: number, padded: boolean): void {
  const rest = length & 15;
  const restAt = at + length - rest;
  if (at < restAt) blocks(at, restAt, 2 ** 128);
  if (rest > 0) {
    for (let i = 0; i < 16; i++) bytes[LAST_BLOCK_AT + i] = i < rest ? bytes[restAt + i] : 0;
    if (!padded) bytes[LAST_BLOCK_AT + rest] = 1;
    blocks(LAST_BLOCK_AT, LAST_BLOCK_AT + 16, padded ? 2 ** 128 : 0);
  }
}

// Adding and subtracting 3 * 2^(51 + k) rounds to a multiple of 2^k, which is the carry out of the
// limb below 2^k. Rounding is to nearest, so limbs have a sign.
const ROUND_1 = 3 * 2 ** 73;
const ROUND_2 = 3 * 2 ** 95;
const ROUND_3 = 3 * 2 ** 117;
const ROUND_4 = 3 * 2 ** 139;
const ROUND_5 = 3 * 2 ** 161;
const ROUND_6 = 3 * 2 ** 183;

// biome-ignore format: laid out as a table of products
function blocks(start: number, end: number, topBit: number): void {
  const r0 = r[0], r1 = r[1], r2 = r[2], r3 = r[3], r4 = r[4], r5 = r[5];
  const w1 = r1 * WRAP, w2 = r2 * WRAP, w3 = r3 * WRAP, w4 = r4 * WRAP, w5 = r5 * WRAP;
  let h0 = h[0], h1 = h[1], h2 = h[2], h3 = h[3], h4 = h[4], h5 = h[5];
  for (let at = start; at < end; at += 16) {
    // Each word goes whole into the highest limb that it is a multiple of. The third adds up to
    // 2^52, and a limb was below 2^50.
    h0 += view.getUint32(at, true);
    h1 += view.getUint32(at + 4, true) * 2 ** 32;
    h2 += view.getUint32(at + 8, true) * 2 ** 64;
    h4 += view.getUint32(at + 12, true) * 2 ** 96;
    h5 += topBit;

    // Two chains of carries, side by side, leave each limb within 2^21 + 2^11 of zero.
    let c = 0, d = 0;
    c = h0 + ROUND_1 - ROUND_1; h0 -= c; h1 += c;    d = h3 + ROUND_4 - ROUND_4; h3 -= d; h4 += d;
    c = h1 + ROUND_2 - ROUND_2; h1 -= c; h2 += c;    d = h4 + ROUND_5 - ROUND_5; h4 -= d; h5 += d;
    c = h2 + ROUND_3 - ROUND_3; h2 -= c; h3 += c;    d = h5 + ROUND_6 - ROUND_6; h5 -= d; h0 += d * WRAP;
    c = h0 + ROUND_1 - ROUND_1; h0 -= c; h1 += c;    d = h3 + ROUND_4 - ROUND_4; h3 -= d; h4 += d;

    // A product is about 2^42 at most, or 20 times that where it wraps, so a sum is below 2^50.
    const p0 = (h2 * w4 + h5 * w1) + (h0 * r0 + h3 * w3) + (h1 * w5 + h4 * w2);
    const p1 = (h2 * w5 + h5 * w2) + (h0 * r1 + h3 * w4) + (h1 * r0 + h4 * w3);
    const p2 = (h2 * r0 + h5 * w3) + (h0 * r2 + h3 * w5) + (h1 * r1 + h4 * w4);
    const p3 = (h2 * r1 + h5 * w4) + (h0 * r3 + h3 * r0) + (h1 * r2 + h4 * w5);
    const p4 = (h2 * r2 + h5 * w5) + (h0 * r4 + h3 * r1) + (h1 * r3 + h4 * r0);
    const p5 = (h2 * r3 + h5 * r0) + (h0 * r5 + h3 * r2) + (h1 * r4 + h4 * r1);
    h0 = p0; h1 = p1; h2 = p2; h3 = p3; h4 = p4; h5 = p5;
  }
  h[0] = h0; h[1] = h1; h[2] = h2; h[3] = h3; h[4] = h4; h[5] = h5;
}

/**
 * Adds `addend` to h and carries, so that limbs 0 to 4 are from 0 to 2^22 and limb 5 from 0 to
 * 2^20. Returns the multiple of 2^130 that it took out. Here a limb is a plain count of its units.
 */
function normalize(addend: number): number {
  let carry = addend;
  for (let i = 0; i < 6; i++) {
    const sum = h[i] + carry;
    const radix = i < 5 ? 2 ** 22 : 2 ** 20;
    // Rounds down: the sum less just under a half, rounded to nearest.
    carry = (sum + 0.5) * (1 / radix) - 0.5 + 3 * 2 ** 51 - 3 * 2 ** 51;
    h[i] = sum - carry * radix;
  }
  return carry;
}

/** Writes the 16-byte tag at byte `at` of the frame. */
export function finish(at: number): void {
  for (let i = 0, unit = 1; i < 6; i++, unit *= 2 ** -22) h[i] *= unit;
  // After the first pass h may be negative. With p added it lies between 0 and 3p.
  const excess = normalize(0);
  h[5] += 2 ** 20;
  // Taking out each 2^130 and putting back 5 leaves h below 2p. Then h + 5 reaches 2^130 exactly if
  // h is at least p, and if it does not, the 5 comes off again.
  const wraps = normalize(5 * excess - 5);
  const reached = normalize(5 * wraps + 5);
  normalize(5 * reached - 5);

  // Adds s a byte at a time. `pending` holds `count` bits of h, and the carry.
  for (let i = 0, limb = 0, pending = 0, count = 0; i < 16; i++, pending >>= 8, count -= 8) {
    if (count < 8) {
      pending += h[limb++] << count;
      count += 22;
    }
    pending += bytes[S_AT + i];
    bytes[at + i] = pending;
  }
}

export const poly1305: PortableCipher = {
  keyBytes: STATE_END,
  stateBytes: STATE_END,
  setKey: () => setKey(KEY_AT),
  authenticate: (at, length) => update(at, length, false),
  finish,
};
