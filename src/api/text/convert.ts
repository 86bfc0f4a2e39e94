// Takes bytes to a string of digits, and back, a piece at a time. The engine converts a long piece.
// A short one takes less time in JavaScript than a call of the engine does.

import { EMPTY, viewOf } from '../../base/bytes.js';
import { DECRYPT, ENCRYPT, KEY, START } from '../../engine/abi.js';
import { DIGITS } from '../../engine/kernels/text.js';
import { operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import type { Coder } from '../../portable/text/words.js';
import type { Bytes } from '../types.js';
import {
  SCRATCH_BYTES as PIECE_DIGITS,
  scratch,
  scratchView,
  startOfScratch,
  stringFromScratch,
  stringToScratch,
} from './scratch.js';

/** From this many digits on, a piece is long. */
const LONG_DIGITS = 128;

/** A string, or its character codes. */
export type Digits = string | Uint8Array;

/** The digits of `bytes`, without padding. */
export function encode(coder: Coder, bytes: Uint8Array): string {
  const { length } = bytes;
  const pieceBytes = (PIECE_DIGITS / 8) * coder.bitsPerDigit;
  let text = '';
  for (let start = 0; start < length; start += pieceBytes) {
    const size = Math.min(pieceBytes, length - start);
    const piece = size === length ? bytes : viewOf(bytes, start, size);
    const count = Math.ceil((8 * size) / coder.bitsPerDigit);
    const padded = inWholeUnits(count);
    try {
      scratch.set(piece);
      // The last digit may take bits from here.
      scratch[size] = 0;
      if (padded < LONG_DIGITS) coder.encode(scratchView, 0, padded);
      else inEngine(coder, ENCRYPT, padded);
      text += stringFromScratch(count);
    } finally {
      wipeScratch(padded);
    }
  }
  return text;
}

/** The bytes for which `encode` gives the first `count` of `digits`, if there are any. */
export function decode(coder: Coder, digits: Digits, count: number): Bytes | undefined {
  // The last digit would have no bit of any byte.
  if ((count * coder.bitsPerDigit) % 8 >= coder.bitsPerDigit) return undefined;
  const bytes = new Uint8Array(Math.floor((count * coder.bitsPerDigit) / 8));
  for (let start = 0; start < count; start += PIECE_DIGITS) {
    const length = Math.min(PIECE_DIGITS, count - start);
    const size = (length * coder.bitsPerDigit) >> 3;
    const padded = inWholeUnits(length);
    try {
      for (let i = length; i < padded; i++) scratch[i] = coder.zero;
      const isGood =
        copyIn(digits, start, length) &&
        decodeScratch(coder, padded) &&
        // Bits that are left over in the last digit must be zero.
        (length === padded || scratch[size] === 0);
      if (!isGood) {
        bytes.fill(0);
        return undefined;
      }
      copyOut(bytes, (start / 8) * coder.bitsPerDigit, size);
    } finally {
      wipeScratch(padded);
    }
  }
  return bytes;
}

/** JavaScript converts 4 digits at a time, and the engine 64. */
function inWholeUnits(count: number): number {
  return count < LONG_DIGITS ? (count + 3) & ~3 : (count + 63) & ~63;
}

function inEngine(coder: Coder, step: number, length: number): void {
  const data = startOfScratch(length);
  const op = operation(DIGITS, KEY | START | step, EMPTY, EMPTY, data, data);
  op.option = coder.alphabet;
  perform(op);
}

/** Returns whether all were digits. */
function decodeScratch(coder: Coder, length: number): boolean {
  if (length < LONG_DIGITS) return coder.decode(scratchView, 0, length);
  inEngine(coder, DECRYPT, length);
  return scratch[length - 1] === 0;
}

function copyIn(digits: Digits, start: number, length: number): boolean {
  if (typeof digits === 'string') return stringToScratch(digits.slice(start, start + length));
  scratch.set(digits.subarray(start, start + length));
  return true;
}

function copyOut(bytes: Uint8Array, at: number, size: number): void {
  // For a few bytes, making a view takes longer.
  if (size > 64) bytes.set(startOfScratch(size), at);
  else for (let i = 0; i < size; i++) bytes[at + i] = scratch[i];
}

function wipeScratch(length: number): void {
  if (length >= LONG_DIGITS) scratch.fill(0, 0, length);
  else for (let i = 0; i < length; i += 4) scratchView.setInt32(i, 0);
}
