// The key schedule of FIPS 197, section 5.2, on little-endian words.

import { view } from '../memory.js';
import { PLANES, rotateRight, stateWords, transpose } from './planes.js';
import { subBytes } from './sbox.js';
import { HAS_WIDE_KEYS, NARROW_KEYS, ROUNDS, WIDE_KEYS } from './state.js';

const words = /* @__PURE__ */ stateWords();

function subWord(word: number): number {
  for (let i = 0; i < 8; i++) words[PLANES + i] = word >> i;
  subBytes(1);
  let result = 0;
  for (let i = 0; i < 8; i++) result |= (words[PLANES + i] & 0x01010101) << i;
  return result;
}

/** Writes word i of the schedule of the key at byte `at` to word 2i of the narrow keys. */
export function expandWords(at: number, length: number): void {
  const keyWords = length / 4;
  const rounds = keyWords + 6;
  words[ROUNDS] = rounds;
  let word = 0;
  let roundConstant = 1;
  for (let i = 0; i < 4 * (rounds + 1); i++) {
    if (i < keyWords) word = view.getInt32(at + 4 * i, true);
    else {
      if (i % keyWords === 0) {
        word = subWord(rotateRight(word, 8)) ^ roundConstant;
        roundConstant = (roundConstant << 1) ^ ((roundConstant >> 7) * 0x11b);
      } else if (keyWords === 8 && i % 8 === 4) word = subWord(word);
      word ^= words[NARROW_KEYS + 2 * (i - keyWords)];
    }
    words[NARROW_KEYS + 2 * i] = words[NARROW_KEYS + 2 * i + 1] = word;
  }
}

/** Makes the round keys of the key at byte `at` of the frame, sliced for two blocks. */
export function expandNarrow(at: number, length: number): void {
  expandWords(at, length);
  for (let round = 0; round <= words[ROUNDS]; round++) transpose(NARROW_KEYS + 8 * round);
  words[HAS_WIDE_KEYS] = 0;
}

/** Slices the round keys for eight blocks, the first time that a message needs them. */
export function expandWide(): void {
  if (words[HAS_WIDE_KEYS]) return;
  words[HAS_WIDE_KEYS] = 1;
  for (let i = 0; i < 32 * (words[ROUNDS] + 1); i++) {
    const columns = (words[NARROW_KEYS + 8 * (i >> 5) + (i & 7)] >>> (i & 24)) & 0x55;
    // The product moves bit 2c to bit 8c, and the difference spreads that over its byte.
    const spread = Math.imul(columns, 0x41041) & 0x01010101;
    words[WIDE_KEYS + i] = (spread << 8) - spread;
  }
}
