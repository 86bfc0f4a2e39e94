// noble's low-level helpers, which take a key schedule as words. A schedule begins with its key, so
// these read the key back and leave the work to the engine.

import { addTo } from '../../base/block.js';
import { EMPTY } from '../../base/bytes.js';
import { wrongType, wrongValue } from '../../base/errors.js';
import {
  COUNT_FIRST_WORD,
  COUNT_LAST_WORD,
  DECRYPT,
  ENCRYPT,
  KEY,
  START,
  XOR,
} from '../../engine/abi.js';
import { CTR, ECB_DECRYPT, ECB_ENCRYPT } from '../../engine/kernels/aes.js';
import { type Operation, operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { mixRoundKey, roundKeys } from '../../portable/aes/round-keys.js';
import { checkBytes, checkNoSurplus, outputFor } from '../check.js';
import type { Bytes } from '../types.js';
import { checkAesKey, checkBlock } from './check.js';

/** A block as four little-endian words. */
export type BlockWords = { s0: number; s1: number; s2: number; s3: number };

function bytesOf(words: ArrayLike<number>, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let i = 0; i < length; i++) bytes[i] = words[i >> 2] >> (8 * i);
  return bytes;
}

function checkSchedule(xk: Uint32Array): Uint32Array {
  if (!ArrayBuffer.isView(xk) || xk.BYTES_PER_ELEMENT !== 4) {
    throw wrongType('xk', 'Uint32Array', xk);
  }
  if (![44, 52, 60].includes(xk.length)) throw wrongValue('xk', '44, 52 or 60 words', xk.length);
  return xk;
}

/** The first `count` words of the schedule in the other direction (FIPS 197, section 5.3.5). */
function reversed(xk: Uint32Array, count: number, isInverse: boolean): Uint32Array {
  const last = xk.length - 4;
  const result = new Uint32Array(count).map((_, i) => xk[last - (i & ~3) + (i & 3)]);
  for (let at = 4; at < Math.min(count, last); at += 4) mixRoundKey(result, at, isInverse);
  return result;
}

/** Runs `op` under the key that `xk` was made from. */
function performWith(xk: Uint32Array, op: Operation): Bytes {
  const keyLength = checkSchedule(xk).length - 28;
  const forward = op.steps & DECRYPT ? reversed(xk, 8, false) : xk;
  const key = bytesOf(forward, keyLength);
  op.key = key;
  try {
    perform(op);
    return op.output as Bytes;
  } finally {
    key.fill(0);
    if (forward !== xk) forward.fill(0);
  }
}

export function expandKeyLE(key: Uint8Array): Uint32Array {
  return roundKeys(checkAesKey(key));
}

export function expandKeyDecLE(key: Uint8Array): Uint32Array {
  const forward = expandKeyLE(key);
  const backward = reversed(forward, forward.length, true);
  forward.fill(0);
  return backward;
}

export function encryptBlock(xk: Uint32Array, block: Uint8Array, ...surplus: []): Bytes {
  checkNoSurplus(surplus, 'encryptBlock(xk, block)');
  checkBlock(block, 'block');
  return performWith(xk, operation(ECB_ENCRYPT, KEY | START | ENCRYPT, EMPTY, EMPTY, block, block));
}

export function decryptBlock(xk: Uint32Array, block: Uint8Array, ...surplus: []): Bytes {
  checkNoSurplus(surplus, 'decryptBlock(xk, block)');
  checkBlock(block, 'block');
  return performWith(xk, operation(ECB_DECRYPT, KEY | START | DECRYPT, EMPTY, EMPTY, block, block));
}

function onWords(cipher: typeof encryptBlock, xk: Uint32Array, words: number[]): BlockWords {
  const b = cipher(xk, bytesOf(words, 16));
  const word = (i: number): number => b[i] | (b[i + 1] << 8) | (b[i + 2] << 16) | (b[i + 3] << 24);
  return { s0: word(0), s1: word(4), s2: word(8), s3: word(12) };
}

type Words = [s0: number, s1: number, s2: number, s3: number];

export function encrypt(xk: Uint32Array, ...words: Words): BlockWords {
  return onWords(encryptBlock, xk, words);
}

export function decrypt(xk: Uint32Array, ...words: Words): BlockWords {
  return onWords(decryptBlock, xk, words);
}

/** CTR, which then moves `nonce` on by the whole blocks used. */
function count(
  xk: Uint32Array,
  counting: number,
  nonce: Uint8Array,
  src: Uint8Array,
  dst: unknown,
): Bytes {
  checkBlock(nonce, 'nonce');
  const output = outputFor(checkBytes(src, 'src').length, dst);
  const op = operation(CTR, KEY | START | XOR, EMPTY, new Uint8Array(nonce), src, output);
  op.option = counting;
  performWith(xk, op);
  // The first word, little-endian, is the last of the reversed block.
  if (counting === COUNT_FIRST_WORD) nonce.reverse();
  addTo(nonce, Math.floor(src.length / 16), counting ? 12 : 0);
  if (counting === COUNT_FIRST_WORD) nonce.reverse();
  return output;
}

export function ctrCounter(
  xk: Uint32Array,
  nonce: Uint8Array,
  src: Uint8Array,
  dst?: Uint8Array | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'ctrCounter(xk, nonce, src, dst)');
  return count(xk, 0, nonce, src, dst);
}

export function ctr32(
  xk: Uint32Array,
  isLE: boolean,
  nonce: Uint8Array,
  src: Uint8Array,
  dst?: Uint8Array | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'ctr32(xk, isLE, nonce, src, dst)');
  return count(xk, isLE ? COUNT_FIRST_WORD : COUNT_LAST_WORD, nonce, src, dst);
}
