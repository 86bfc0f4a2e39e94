// The AES cipher on one block, for the serial modes.
//
// The planes are those of `narrow.ts`, where one block fills the even bits. Between S-boxes, planes
// 4 to 7 move into the odd bits of planes 0 to 3, which halves the work of ShiftRows and MixColumns.
// What the odd bits hold at other times never reaches the even ones.

import { PLANES, stateWords } from './planes.js';
import { subBytes } from './sbox.js';
import { NARROW_KEYS } from './state.js';

const words = /* @__PURE__ */ stateWords();

const EVEN = 0x55555555;

/**
 * All that follows the first AddRoundKey. Where the terms of a sum share no bit, it stands for their
 * OR, which costs an interpreter three times as much.
 */
// biome-ignore format: one step of a word to a line
export function singleRounds(rounds: number): void {
  for (let round = 1; round <= rounds; round++) {
    subBytes(1);
    let w0 = (words[PLANES] & EVEN) + ((words[PLANES + 4] & EVEN) << 1);
    let w1 = (words[PLANES + 1] & EVEN) + ((words[PLANES + 5] & EVEN) << 1);
    let w2 = (words[PLANES + 2] & EVEN) + ((words[PLANES + 6] & EVEN) << 1);
    let w3 = (words[PLANES + 3] & EVEN) + ((words[PLANES + 7] & EVEN) << 1);

    // ShiftRows: rows 2 and 3 move by two columns, and then rows 1 and 3 by one.
    let t: number;
    t = (w0 ^ (w0 >>> 4)) & 0x0f0f0000; w0 ^= t ^ (t << 4);
    t = (w1 ^ (w1 >>> 4)) & 0x0f0f0000; w1 ^= t ^ (t << 4);
    t = (w2 ^ (w2 >>> 4)) & 0x0f0f0000; w2 ^= t ^ (t << 4);
    t = (w3 ^ (w3 >>> 4)) & 0x0f0f0000; w3 ^= t ^ (t << 4);
    w0 = (w0 & 0x00ff00ff) + ((w0 >>> 2) & 0x3f003f00) + ((w0 << 6) & 0xc000c000);
    w1 = (w1 & 0x00ff00ff) + ((w1 >>> 2) & 0x3f003f00) + ((w1 << 6) & 0xc000c000);
    w2 = (w2 & 0x00ff00ff) + ((w2 >>> 2) & 0x3f003f00) + ((w2 << 6) & 0xc000c000);
    w3 = (w3 & 0x00ff00ff) + ((w3 >>> 2) & 0x3f003f00) + ((w3 << 6) & 0xc000c000);

    if (round < rounds) {
      // MixColumns makes row a into b + (c + d) + 2 (a + b), and the others likewise.
      const b0 = (w0 >>> 8) | (w0 << 24), ab0 = w0 ^ b0, cd0 = (ab0 >>> 16) | (ab0 << 16);
      const b1 = (w1 >>> 8) | (w1 << 24), ab1 = w1 ^ b1, cd1 = (ab1 >>> 16) | (ab1 << 16);
      const b2 = (w2 >>> 8) | (w2 << 24), ab2 = w2 ^ b2, cd2 = (ab2 >>> 16) | (ab2 << 16);
      const b3 = (w3 >>> 8) | (w3 << 24), ab3 = w3 ^ b3, cd3 = (ab3 >>> 16) | (ab3 << 16);
      // Doubling moves each plane up by one, and adds plane 7 into planes 0, 1, 3 and 4.
      const plane7 = (ab3 >> 1) & EVEN;
      w0 = b0 ^ cd0 ^ (plane7 + (((ab3 & EVEN) ^ plane7) << 1));
      w1 = b1 ^ cd1 ^ ab0 ^ plane7;
      w2 = b2 ^ cd2 ^ ab1;
      w3 = b3 ^ cd3 ^ ab2 ^ plane7;
    }

    const key = NARROW_KEYS + 8 * round;
    words[PLANES] = w0 ^ words[key]; words[PLANES + 4] = (w0 >> 1) ^ words[key + 4];
    words[PLANES + 1] = w1 ^ words[key + 1]; words[PLANES + 5] = (w1 >> 1) ^ words[key + 5];
    words[PLANES + 2] = w2 ^ words[key + 2]; words[PLANES + 6] = (w2 >> 1) ^ words[key + 6];
    words[PLANES + 3] = w3 ^ words[key + 3]; words[PLANES + 7] = (w3 >> 1) ^ words[key + 7];
  }
}
