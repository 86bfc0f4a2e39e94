// The keystream of the state that `lane.ts` lays out. It is left in the text.

import { stateWords } from '../aes/planes.js';
import { STATE, TEXT } from './memory.js';

const words = /* @__PURE__ */ stateWords();

/** The bits of blocks 0, 2, 4 and 6. */
const EVEN = 0x0f0f0f0f;

/** Bytes 0 and 2 of `low`, and bytes 1 and 3 of `high`. */
const weave = (low: number, high: number): number => high ^ ((high ^ low) & 0x00ff00ff);

/**
 * S1 ^ S6 ^ (S2 & S3) and S5 ^ S2 ^ (S6 & S7), which is one formula, four blocks apart.
 *
 * Four words of the state make one of the text. They first trade bits in pairs, so that the bytes of
 * `a` and `c` are S0, S2, S4 and S6 and those of `b` and `d` are S1, S3, S5 and S7. That halves the
 * times that the formula is needed. A loop would make the whole cipher 10% slower.
 */
// biome-ignore format: three lines to a word of the text
export function keystream128(): void {
  let a: number, b: number, c: number, d: number, t: number;

  a = words[STATE]; b = words[STATE + 4]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 8]; d = words[STATE + 12]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));

  a = words[STATE + 1]; b = words[STATE + 5]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 9]; d = words[STATE + 13]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT + 1] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));

  a = words[STATE + 2]; b = words[STATE + 6]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 10]; d = words[STATE + 14]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT + 2] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));

  a = words[STATE + 3]; b = words[STATE + 7]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 11]; d = words[STATE + 15]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT + 3] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));

  a = words[STATE + 16]; b = words[STATE + 20]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 24]; d = words[STATE + 28]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT + 4] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));

  a = words[STATE + 17]; b = words[STATE + 21]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 25]; d = words[STATE + 29]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT + 5] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));

  a = words[STATE + 18]; b = words[STATE + 22]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 26]; d = words[STATE + 30]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT + 6] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));

  a = words[STATE + 19]; b = words[STATE + 23]; t = ((a >> 4) ^ b) & EVEN; b ^= t; a ^= t << 4;
  c = words[STATE + 27]; d = words[STATE + 31]; t = ((c >> 4) ^ d) & EVEN; d ^= t; c ^= t << 4;
  words[TEXT + 7] = weave(b ^ ((a << 8) | (a >>> 24)) ^ ((a & b) >> 8), (d << 8) ^ ((c << 16) | (c >>> 16)) ^ (c & d));
}

/** S1 ^ S4 ^ S5 ^ (S2 & S3), and a block of zeros. */
export function keystream256(): void {
  for (let i = 0; i < 8; i++) {
    const at = STATE + i + 3 * (i & 4);
    const low = keystreamOfTwo(words[at], words[at + 4]);
    words[TEXT + i] = low | (keystreamOfTwo(words[at + 8], words[at + 12]) << 8);
  }
}

function keystreamOfTwo(a: number, b: number): number {
  const t = ((a >> 4) ^ b) & EVEN;
  const even = a ^ (t << 4);
  const odd = b ^ t;
  return (odd ^ ((even ^ odd) >> 16) ^ ((even & odd) >> 8)) & 0xff;
}
