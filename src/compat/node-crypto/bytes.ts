// Random bytes, and the comparison of secret ones.

import { fillRandom } from '../../api/random.js';
import type { Bytes } from '../../api/types.js';
import { equal } from '../../base/bytes.js';
import { checkMemory, MAX_INT32 } from './arguments.js';
import { callBack, checkCallback } from './callback.js';
import { invalidType, nodeError, outOfRange } from './errors.js';
import { allocate } from './results.js';
import type { Callback, Result } from './types.js';

/**
 * Random bytes from `crypto.getRandomValues`.
 *
 * @example const iv = randomBytes(12);
 */
export function randomBytes(size: number): Result;
export function randomBytes(size: number, callback: Callback<Result>): void;
export function randomBytes(size: number, callback?: Callback<Result>): Result | undefined {
  if (typeof size !== 'number') throw invalidType('size', 'number', size);
  if (!(size >= 0 && size <= MAX_INT32)) throw outOfRange('size', `>= 0 && <= ${MAX_INT32}`, size);
  if (callback !== undefined) checkCallback(callback);
  const bytes = fillRandom(allocate(Math.floor(size)) as Bytes) as Result;
  if (!callback) return bytes;
  callBack(callback, Promise.resolve(bytes));
}

/**
 * Node's old name for `randomBytes`, which `keygrip` still calls through `tsscmp`.
 *
 * @example const key = pseudoRandomBytes(32);
 */
export const pseudoRandomBytes: typeof randomBytes = randomBytes;

/**
 * Compares bytes of one length, in time that depends on that length alone.
 *
 * @example timingSafeEqual(claimedTag, createHmac('sha256', key).update(body).digest());
 */
export function timingSafeEqual(
  a: ArrayBufferView | ArrayBufferLike,
  b: ArrayBufferView | ArrayBufferLike,
): boolean {
  const [first, second] = [checkMemory(a, 'a'), checkMemory(b, 'b')];
  if (first.length === second.length) return equal(first, second);
  const message = 'Input buffers must have the same byte length';
  throw nodeError('ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', message, RangeError);
}
