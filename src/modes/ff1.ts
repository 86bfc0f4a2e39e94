// FF1 (SP 800-38G, section 6.2), with the names that it has there. The radix arithmetic uses BigInt,
// whose time depends on its operands. The AES under it does not.

import { addTo, xorBytes } from '../base/block.js';
import { wipe } from '../base/bytes.js';
import { CBC_ENCRYPT } from '../engine/kernels/aes.js';
import { perform } from '../engine/perform.js';
import { type Digits, power, readNumber, toDigits, toNumber, writeNumber } from './numerals.js';
import { encrypting, freshKey, type Keyed, summing } from './parts.js';

/** Fills `s` with R and then CIPH(R xor j) for each later block j. */
function extend(key: Keyed, r: Uint8Array, s: Uint8Array): void {
  s.fill(0);
  for (let at = 0; at < s.length; at += 16) {
    addTo(s, at / 16, at + 12, at + 16);
    xorBytes(s, r, at);
  }
  if (s.length > 16) perform(encrypting(key, s));
  s.set(r);
}

/** Encrypts or decrypts `digits` in place. */
export function ff1(
  key: Uint8Array,
  tweak: Uint8Array,
  radix: number,
  digits: Digits,
  isEncrypting: boolean,
): void {
  const n = digits.length;
  const u = n >>> 1;
  const moduli = [power(radix, u), power(radix, n - u)];
  const b = Math.ceil((moduli[1] - 1n).toString(16).length / 2);
  const d = 4 * Math.ceil(b / 4) + 4;

  // P and then Q, which ends in the round's number and a half of the text.
  const pq = new Uint8Array(16 + 16 * Math.ceil((tweak.length + b + 1) / 16));
  pq.set([1, 2, 1, radix >> 16, radix >> 8, radix, 10, u]);
  addTo(pq, n, 8, 12);
  addTo(pq, tweak.length, 12, 16);
  pq.set(tweak, 16);

  const keyed = freshKey(key);
  const r = new Uint8Array(16);
  const s = new Uint8Array(16 * Math.ceil(d / 16));
  const halves = [toNumber(digits, radix, 0, u), toNumber(digits, radix, u, n)];
  try {
    // The halves stay in their places, so round i changes half i mod 2.
    for (let round = 0; round < 10; round++) {
      const i = isEncrypting ? round : 9 - round;
      const modulus = moduli[i & 1];
      pq[pq.length - b - 1] = i;
      writeNumber(halves[~i & 1], pq, pq.length - b, pq.length);
      perform(summing(CBC_ENCRYPT, keyed, pq, r, r.fill(0)));
      extend(keyed, r, s);
      const y = readNumber(s, 0, d) % modulus;
      halves[i & 1] = (halves[i & 1] + (isEncrypting ? y : modulus - y)) % modulus;
    }
  } finally {
    wipe(pq, r, s);
  }
  toDigits(halves[0], digits, radix, 0, u);
  toDigits(halves[1], digits, radix, u, n);
}
