// The state that every AES kernel of the js engine shares. Working space is part of it, so that the
// driver wipes that too. Names that end in `_AT` are byte offsets into the frame, and the others are
// word offsets into the state.

import { STATE_AT } from '../../engine/abi.js';
import { bytes, frameWords } from '../memory.js';

const frame = /* @__PURE__ */ frameWords();

// An expanded key: up to 15 round keys of 8 planes, the number of rounds, and a hash key.
export const NARROW_KEYS = 0;
export const ROUNDS = 120;
export const HASH_KEY = 121;
export const KEY_BYTES = 528;

export const HASH_SUM = 132;
export const PRODUCTS = 136;
export const OPERANDS = 154;
/** A number whose meaning the kernel gives. */
export const SETTING = 163;
/** Two doubles, for lengths and other counts that can pass 32 bits. */
export const COUNTS_AT: number = STATE_AT + 656;
/** A block that the kernel holds for later. */
export const HELD_AT: number = STATE_AT + 672;
/** The counter, chaining value or tweak. It lies just before the batch. */
export const CHAIN_AT: number = STATE_AT + 688;
export const BATCH_AT: number = STATE_AT + 704;
export const BATCH_BYTES = 128;

// `PLANES` takes the 32 words from 208.
export const SPARE_PLANES = 240;
export const HAS_WIDE_KEYS = 248;
/** Up to 15 round keys of 32 planes. After them comes one that is never written, and so is zero. */
export const WIDE_KEYS = 256;
export const NO_KEY = 15;
export const ZEROS: number = WIDE_KEYS + 32 * NO_KEY;
export const STATE_BYTES = 3072;

/** The driver hands out an expanded key without wiping what lies after it. */
export function wipeBeyondKey(): void {
  bytes.fill(0, STATE_AT + KEY_BYTES, STATE_AT + STATE_BYTES);
}

export function copyBlock(to: number, from: number): void {
  if ((to | from) & 3) bytes.copyWithin(to, from, from + 16);
  else for (let i = to >> 2, j = from >> 2, end = i + 4; i < end; i++, j++) frame[i] = frame[j];
}

export function xorInto(to: number, from: number, length: number): void {
  const whole = (to | from) & 3 ? 0 : length >> 2;
  for (let i = to >> 2, j = from >> 2, end = i + whole; i < end; i++, j++) frame[i] ^= frame[j];
  for (let i = 4 * whole; i < length; i++) bytes[to + i] ^= bytes[from + i];
}
