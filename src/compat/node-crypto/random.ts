// Random values. Each is drawn from the host's generator at the call, in the callback forms too.

import { fillRandom } from '../../api/random.js';
import { bytesToHex } from '../../api/text/hex.js';
import type { Bytes } from '../../api/types.js';
import { wipedAfter } from '../../base/bytes.js';
import { checkMemory, checkObject, MAX_INT32 } from './arguments.js';
import { callBack, checkCallback } from './callback.js';
import { invalidType, outOfRange } from './errors.js';
import { allocate } from './results.js';
import type { Callback, HostCrypto, HostSubtle, Memory, Result } from './types.js';

/** The most that `getRandomValues` fills in one call. */
const PIECE_BYTES = 65536;
/** Node's limit, which keeps a draw of 48 bits exact in a number. */
const MOST_RANGE = 2 ** 48 - 1;

export const freshBytes = (length: number): Bytes => fillRandom(new Uint8Array(length));

/** Gives a number of bytes. Node takes a fraction here, and rounds it down. */
function checkCount(value: unknown, name: string, most: number, unit = 1): number {
  if (typeof value !== 'number') throw invalidType(name, 'number', value);
  const bytes = value * unit;
  if (!(bytes >= 0 && bytes <= most)) throw outOfRange(name, `>= 0 && <= ${most}`, bytes);
  return Math.floor(bytes);
}

/** @example const iv = randomBytes(12); */
export function randomBytes(size: number): Result;
export function randomBytes(size: number, callback: Callback<Result>): void;
export function randomBytes(size: number, callback?: Callback<Result>): Result | undefined {
  const length = checkCount(size, 'size', MAX_INT32);
  if (callback !== undefined) checkCallback(callback);
  const bytes = fillRandom(allocate(length)) as Result;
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
 * Fills `buffer`, or `size` of its elements from `offset`.
 *
 * @example const seed = randomFillSync(new Uint32Array(4));
 */
export function randomFillSync<T extends Memory>(buffer: T, offset = 0, size?: number): T {
  const bytes = checkMemory(buffer, 'buffer');
  const unit = (buffer as Partial<Uint8Array>).BYTES_PER_ELEMENT;
  const start = checkCount(offset, 'offset', Math.min(bytes.length, MAX_INT32), unit);
  const room = bytes.length - start;
  const end = start + (size === undefined ? room : checkCount(size, 'size', room, unit));
  // Through a copy, since browsers refuse to fill shared or resizable memory.
  for (let at = start; at < end; at += PIECE_BYTES) {
    wipedAfter(freshBytes(Math.min(PIECE_BYTES, end - at)), (piece) => bytes.set(piece, at));
  }
  return buffer;
}

/** @example randomFill(new Uint8Array(16), (error, bytes) => {}); */
export function randomFill<T extends Memory>(
  buffer: T,
  ...rest:
    | [callback: Callback<T>]
    | [offset: number, callback: Callback<T>]
    | [offset: number, size: number | undefined, callback: Callback<T>]
): void {
  const at = rest.findIndex((argument) => typeof argument === 'function');
  const callback = checkCallback<T>(rest[at]);
  callBack(callback, Promise.resolve(randomFillSync(buffer, ...(rest.slice(0, at) as number[]))));
}

/** Draws again whenever a draw falls into the last, incomplete run of `range` values. */
function uniformBelow(range: number): number {
  const limit = 2 ** 48 - (2 ** 48 % range);
  for (;;) {
    const draw = wipedAfter(freshBytes(6), (it) => it.reduce((sum, byte) => 256 * sum + byte, 0));
    if (draw < limit) return draw % range;
  }
}

function checkSafeInteger(value: unknown, name: string): number {
  if (!Number.isSafeInteger(value)) throw invalidType(name, 'safe integer', value);
  return value as number;
}

/**
 * An integer from `min`, by default 0, to just below `max`. All are equally likely.
 *
 * @example const die = randomInt(1, 7);
 */
export function randomInt(max: number): number;
export function randomInt(min: number, max: number): number;
export function randomInt(max: number, callback: Callback<number>): void;
export function randomInt(min: number, max: number, callback: Callback<number>): void;
export function randomInt(...args: unknown[]): number | undefined {
  const hasMin = args[1] !== undefined && typeof args[1] !== 'function';
  const [low, high, given] = hasMin ? args : [0, ...args];
  const callback = given === undefined ? given : checkCallback<number>(given);
  const [min, max] = [checkSafeInteger(low, 'min'), checkSafeInteger(high, 'max')];
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min > MOST_RANGE) throw outOfRange('max - min', `<= ${MOST_RANGE}`, max - min);
  const value = min + uniformBelow(max - min);
  if (!callback) return value;
  callBack(callback, Promise.resolve(value));
}

/**
 * A UUID of version 4 (RFC 9562, section 5.4). There is never a cache of entropy to disable.
 *
 * @example const id = randomUUID();
 */
export function randomUUID(options?: { disableEntropyCache?: boolean }): string {
  const { disableEntropyCache: flag = true } =
    options === undefined ? {} : checkObject(options, 'options');
  if (typeof flag !== 'boolean') throw invalidType('options.disableEntropyCache', 'boolean', flag);
  const bytes = freshBytes(16);
  bytes[6] = 0x40 | (bytes[6] & 0x0f);
  bytes[8] = 0x80 | (bytes[8] & 0x3f);
  return wipedAfter(bytes, bytesToHex).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** @example const words = getRandomValues(new Uint32Array(4)); */
export function getRandomValues<T extends ArrayBufferView>(array: T): T {
  if (globalThis.crypto?.getRandomValues) return globalThis.crypto.getRandomValues(array as never);
  if (!ArrayBuffer.isView(array) || !/int\d/i.test(Object.prototype.toString.call(array))) {
    throw invalidType('typedArray', 'integer TypedArray', array);
  }
  fillRandom(new Uint8Array(array.buffer, array.byteOffset, array.byteLength) as Bytes);
  return array;
}

const hostCrypto = () => globalThis.crypto;
const hostSubtle = () => globalThis.crypto?.subtle;

/** The host's own, where it has one. @example webcrypto.getRandomValues(bytes); */
export const webcrypto: HostCrypto = /* @__PURE__ */ hostCrypto();

/** The host's own, where it has one. @example await subtle.digest('SHA-256', bytes); */
export const subtle: HostSubtle = /* @__PURE__ */ hostSubtle();
