// What ChaCha and Salsa share: a 4 x 4 matrix of words that holds four constants, the key, a 64-bit
// block counter and a 64-bit nonce. A block of keystream is the matrix after the rounds plus the
// matrix before them.
//
// The rounds spell out their rotations. On an interpreter such as Hermes, a call costs twice as much.

import type { Header } from '../../base/header.js';
import { KEY_AT, NONCE_AT, STATE_AT } from '../../engine/abi.js';
import { bytes, frameWords, swapIfBigEndian, view, wordsAt } from '../memory.js';

/** A member of the family. */
export interface Core {
  /** Where in the matrix the 4 constants, the 8 words of the key and the 4 of input go. */
  readonly places: readonly number[];
  /** Where among the input the two words of the counter begin, and the two of the nonce. */
  readonly counterAt: number;
  readonly nonceAt: number;
  /** Applies keystream to the whole blocks in `words` from `at` to `end`, and advances the counter. */
  xorBlocks(at: number, end: number, rounds: number): void;
}

// The state: the constants and the key, which are the expanded key; then the matrix; the rounds
// and the count of bytes at the end of the spare block that are unused keystream; and that block.
export const STREAM_KEY_BYTES = 48;
export const STREAM_BYTES = 184;
const seed = /* @__PURE__ */ wordsAt(STATE_AT, 12);
export const matrix: Int32Array = /* @__PURE__ */ wordsAt(STATE_AT + 48, 16);
const progress = /* @__PURE__ */ wordsAt(STATE_AT + 112, 2);
export const SPARE_AT: number = STATE_AT + 120;
const ROUNDS = 0;
const UNUSED = 1;

/** The whole frame. Blocks are aligned, because each call but the last is of whole blocks. */
export const words: Int32Array = /* @__PURE__ */ frameWords();

/** Applies keystream to the whole blocks from byte `at` to byte `end`. */
function xorBlocks(core: Core, at: number, end: number, rounds: number): void {
  swapIfBigEndian(at, end);
  core.xorBlocks(at / 4, end / 4, rounds);
  swapIfBigEndian(at, end);
}

export function setKey({ keyLength: length }: Header): void {
  // "expand 32-byte k" or "expand 16-byte k"
  seed[0] = 0x61707865;
  seed[1] = length === 32 ? 0x3320646e : 0x3120646e;
  seed[2] = length === 32 ? 0x79622d32 : 0x79622d36;
  seed[3] = 0x6b206574;
  for (let i = 0; i < 8; i++) seed[4 + i] = view.getInt32(KEY_AT + ((4 * i) & (length - 1)), true);
}

/** Moves to the block that `header` names. Its option is the number of rounds. */
export function start(core: Core, header: Header): void {
  const { places, counterAt, nonceAt } = core;
  const length = header.nonceLength;
  progress[ROUNDS] = header.option;
  progress[UNUSED] = 0;
  for (let i = 0; i < 12; i++) matrix[places[i]] = seed[i];
  if (length === 24) {
    for (let i = 0; i < 4; i++) matrix[places[12 + i]] = view.getInt32(NONCE_AT + 4 * i, true);
    deriveSubkey(core, header.option);
  }
  // The first word of a 12-byte nonce takes the place of the counter's high half.
  matrix[counterAt] = header.counterLow;
  matrix[counterAt + 1] = length === 12 ? view.getInt32(NONCE_AT, true) : header.counterHigh;
  matrix[nonceAt] = view.getInt32(NONCE_AT + length - 8, true);
  matrix[nonceAt + 1] = view.getInt32(NONCE_AT + length - 4, true);
}

/**
 * Replaces the key in the matrix by HChaCha or HSalsa of the matrix: the words in the places of the
 * constants and the input, after the rounds and without the final addition. That is a block of
 * keystream less its own input.
 */
export function deriveSubkey(core: Core, rounds: number): void {
  const { places, counterAt } = core;
  const low = matrix[counterAt];
  const high = matrix[counterAt + 1];
  refill(core, rounds);
  matrix[counterAt] = low;
  matrix[counterAt + 1] = high;
  for (let i = 0; i < 8; i++) {
    const place = places[i < 4 ? i : i + 8];
    matrix[places[4 + i]] = view.getInt32(SPARE_AT + 4 * place, true) - matrix[place];
  }
}

function refill(core: Core, rounds: number): void {
  for (let i = 0; i < 16; i++) words[SPARE_AT / 4 + i] = 0;
  xorBlocks(core, SPARE_AT, SPARE_AT + 64, rounds);
}

/** Makes the next block in the spare one, and leaves its last `unused` bytes for `xor`. */
export function nextBlock(core: Core, unused: number): void {
  refill(core, progress[ROUNDS]);
  progress[UNUSED] = unused;
}

export function xor(core: Core, at: number, length: number): void {
  const end = at + length;
  const blocksAt = useSpare(at, end);
  const tailAt = end - ((end - blocksAt) & 63);
  if (blocksAt < tailAt) xorBlocks(core, blocksAt, tailAt, progress[ROUNDS]);
  if (tailAt < end) {
    nextBlock(core, 64);
    useSpare(tailAt, end);
  }
}

/** Applies spare keystream from `at` for as long as it lasts, and returns where it stopped. */
function useSpare(at: number, end: number): number {
  const length = Math.min(progress[UNUSED], end - at);
  const spareAt = SPARE_AT + 64 - progress[UNUSED];
  let i = 0;
  for (; i + 4 <= length; i += 4) words[(at + i) >> 2] ^= words[(spareAt + i) >> 2];
  for (; i < length; i++) bytes[at + i] ^= bytes[spareAt + i];
  progress[UNUSED] -= length;
  return at + length;
}
