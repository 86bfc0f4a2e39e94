// Plaintext of any length that can be made again, so that no check needs a second copy of it.

import { createHash } from 'node:crypto';

/** Prime, so that bytes moved by any power of two land on different ones. */
const PERIOD = 1_048_573;
/** The most that can be asked for at a time. */
const PIECE_BYTES = 2 ** 20;

const period = createHash('shake128', { outputLength: PERIOD }).digest();
const repeated = Buffer.concat([period, period, period], PERIOD + PIECE_BYTES);

/** @param {number} at @param {number} length */
const piece = (at, length) => repeated.subarray(at % PERIOD, (at % PERIOD) + length);

/** The `length` bytes from `start`, each piece with its offset among them. @param {number} length */
export function* pieces(length, start = 0) {
  for (let at = 0; at < length; at += PIECE_BYTES) {
    yield { at, bytes: piece(start + at, Math.min(PIECE_BYTES, length - at)) };
  }
}

/** Whether `data` is the pattern from `start`. @param {Uint8Array} data */
export function isPattern(data, start = 0) {
  for (const { at, bytes } of pieces(data.length, start)) {
    if (!bytes.equals(data.subarray(at, at + bytes.length))) return false;
  }
  return true;
}
