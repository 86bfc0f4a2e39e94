// The AES cipher and its inverse (FIPS 197, sections 5.1 and 5.3) on blocks in the frame: eight at
// a time while there are that many, and then two, or one. Their offsets are multiples of 4.

import { mixNarrow, packNarrow, SHIFT, shiftNarrow, UNSHIFT, unpackNarrow } from './narrow.js';
import { PLANES, rotateRight, stateWords } from './planes.js';
import { subBytes } from './sbox.js';
import { expandWide } from './schedule.js';
import { encryptSingle } from './single.js';
import { NARROW_KEYS, NO_KEY, ROUNDS, SPARE_PLANES, ZEROS } from './state.js';
import { addWide, mixWide, packWide, shiftAndAdd, unpackWide } from './wide.js';

const words = /* @__PURE__ */ stateWords();

function addNarrow(round: number): void {
  for (let i = 0; i < 8; i++) words[PLANES + i] ^= words[NARROW_KEYS + 8 * round + i];
}

/** Encrypts the whole blocks in `length` bytes from `at`, in place. */
export function encryptBlocks(at: number, length: number): void {
  const rounds = words[ROUNDS];
  const end = at + length;
  for (; at + 128 <= end; at += 128) {
    expandWide();
    packWide(at);
    addWide(0);
    for (let round = 1; round < rounds; round++) {
      subBytes(4);
      mixWide(round);
    }
    subBytes(4);
    shiftAndAdd(8, rounds);
    unpackWide(at);
  }
  for (; at + 32 <= end; at += 32) {
    packNarrow(at, at + 16);
    addNarrow(0);
    for (let round = 1; round < rounds; round++) {
      subBytes(1);
      mixNarrow(NARROW_KEYS + 8 * round);
    }
    subBytes(1);
    shiftNarrow(SHIFT, NARROW_KEYS + 8 * rounds);
    unpackNarrow(at, at + 16);
  }
  if (at < end) encryptSingle(at);
}

/** The inverse of the S-box's affine map: bit i becomes bits i + 2, i + 5 and i + 7, plus 0x05. */
function invertAffine(at: number): void {
  const b0 = words[at];
  const b1 = words[at + 1];
  const b2 = words[at + 2];
  const b3 = words[at + 3];
  const b4 = words[at + 4];
  const b5 = words[at + 5];
  const b6 = words[at + 6];
  const b7 = words[at + 7];
  words[at] = ~(b2 ^ b5 ^ b7);
  words[at + 1] = b3 ^ b6 ^ b0;
  words[at + 2] = ~(b4 ^ b7 ^ b1);
  words[at + 3] = b5 ^ b0 ^ b2;
  words[at + 4] = b6 ^ b1 ^ b3;
  words[at + 5] = b7 ^ b2 ^ b4;
  words[at + 6] = b0 ^ b3 ^ b5;
  words[at + 7] = b1 ^ b4 ^ b6;
}

/** The S-box is an inversion and then the affine map, so undoing the map on both sides inverts it. */
function invertSubBytes(groups: number): void {
  for (let i = 0; i < groups; i++) invertAffine(PLANES + 8 * i);
  subBytes(groups);
  for (let i = 0; i < groups; i++) invertAffine(PLANES + 8 * i);
}

/**
 * Adds four times the spare planes to the planes at `to`. InvMixColumns is MixColumns after each
 * row r has gained 4 (a[r] + a[r + 2]).
 */
function addTimesFour(to: number): void {
  const b6 = words[SPARE_PLANES + 6];
  const b7 = words[SPARE_PLANES + 7];
  words[to] ^= b6;
  words[to + 1] ^= b6 ^ b7;
  words[to + 2] ^= words[SPARE_PLANES] ^ b7;
  words[to + 3] ^= words[SPARE_PLANES + 1] ^ b6;
  words[to + 4] ^= words[SPARE_PLANES + 2] ^ b6 ^ b7;
  words[to + 5] ^= words[SPARE_PLANES + 3] ^ b7;
  words[to + 6] ^= words[SPARE_PLANES + 4];
  words[to + 7] ^= words[SPARE_PLANES + 5];
}

function unmixWide(): void {
  for (let row = PLANES; row < PLANES + 16; row += 8) {
    for (let i = 0; i < 8; i++) words[SPARE_PLANES + i] = words[row + i] ^ words[row + 16 + i];
    addTimesFour(row);
    addTimesFour(row + 16);
  }
  // This undoes the ShiftRows in `mixWide`.
  shiftAndAdd(24, NO_KEY);
  mixWide(NO_KEY);
}

export function unmixNarrow(): void {
  for (let i = 0; i < 8; i++) {
    words[SPARE_PLANES + i] = words[PLANES + i] ^ rotateRight(words[PLANES + i], 16);
  }
  addTimesFour(PLANES);
  mixColumnsNarrow();
}

/** MixColumns alone. */
export function mixColumnsNarrow(): void {
  shiftNarrow(UNSHIFT, ZEROS);
  mixNarrow(ZEROS);
}

/** Decrypts the whole blocks in `length` bytes from `at`, in place. */
export function decryptBlocks(at: number, length: number): void {
  const rounds = words[ROUNDS];
  const end = at + length;
  for (; at + 128 <= end; at += 128) {
    expandWide();
    packWide(at);
    addWide(rounds);
    for (let round = rounds - 1; round >= 0; round--) {
      invertSubBytes(4);
      shiftAndAdd(24, round);
      if (round > 0) unmixWide();
    }
    unpackWide(at);
  }
  for (; at < end; at += 32) {
    const second = at + 16 < end ? at + 16 : at;
    packNarrow(at, second);
    addNarrow(rounds);
    for (let round = rounds - 1; round >= 0; round--) {
      invertSubBytes(1);
      shiftNarrow(UNSHIFT, NARROW_KEYS + 8 * round);
      if (round > 0) unmixNarrow();
    }
    unpackNarrow(at, second);
  }
}
