// Views, copies and comparisons of typed arrays.

import {
  checkBytes,
  checkInteger,
  checkNoSurplus,
  checkNoSurplusButIndex,
  checkSized,
} from '../../api/check.js';
import type { Bytes } from '../../api/types.js';
import { equal, IS_LITTLE_ENDIAN, joinBytes, overlaps } from '../../base/bytes.js';
import { wrongValue } from '../../base/errors.js';
import { abool } from './assertions.js';

export type TypedArray =
  Int8Array | Uint8ClampedArray | Uint8Array | Uint16Array | Int16Array | Uint32Array | Int32Array;

type Words = ReturnType<typeof Uint32Array.of>;

export function u8(array: TypedArray): Bytes {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength) as Bytes;
}

export function u32(array: TypedArray): Words {
  return new Uint32Array(array.buffer, array.byteOffset, Math.floor(array.byteLength / 4)) as Words;
}

export function createView(array: TypedArray): DataView {
  return new DataView(array.buffer, array.byteOffset, array.byteLength);
}

/** Fills each array with zeros. */
export function clean(...arrays: TypedArray[]): void {
  for (const array of arrays) array.fill(0);
}

export function copyBytes(bytes: Uint8Array, ...surplus: []): Bytes {
  checkNoSurplusButIndex(surplus, 'copyBytes(bytes)');
  return new Uint8Array(checkBytes(bytes, 'bytes'));
}

export function concatBytes(...arrays: Uint8Array[]): Bytes {
  for (const array of arrays) checkBytes(array, 'arrays');
  return joinBytes(arrays);
}

/** Compares in time that depends on the lengths alone. */
export function equalBytes(a: Uint8Array, b: Uint8Array, ...surplus: []): boolean {
  checkNoSurplus(surplus, 'equalBytes(a, b)');
  return checkBytes(a, 'a').length === checkBytes(b, 'b').length && equal(a, b);
}

/** Refuses an output that starts inside the input, which a forward pass would corrupt. */
export function complexOverlapBytes(input: Uint8Array, output: Uint8Array): void {
  if (overlaps(input, output) && input.byteOffset < output.byteOffset) {
    throw wrongValue('output', 'not to start inside the input', 'such an overlap');
  }
}

export function isAligned32(bytes: Uint8Array): boolean {
  return bytes.byteOffset % 4 === 0;
}

/** `output` if it has exactly `length` bytes, or new memory if there is none. */
export function getOutput(length: number, output?: Uint8Array | null, onlyAligned = true): Bytes {
  if (output == null) return new Uint8Array(length);
  checkSized(output, 'output', [length]);
  if (onlyAligned && !isAligned32(output)) {
    throw wrongValue('output', 'to be aligned to 4 bytes', `offset ${output.byteOffset}`);
  }
  return output as Bytes;
}

/** Whether this machine is little-endian. */
export const isLE: boolean = IS_LITTLE_ENDIAN;

export function byteSwap(word: number): number {
  return (word << 24) | ((word & 0xff00) << 8) | ((word >>> 8) & 0xff00) | (word >>> 24);
}

/** Reverses the bytes of each word, in place. */
export function byteSwap32(words: Uint32Array): Words {
  for (let i = 0; i < words.length; i++) words[i] = byteSwap(words[i]);
  return words as Words;
}

export function swap8IfBE(word: number): number {
  return isLE ? word : byteSwap(word) >>> 0;
}

export function swap32IfBE(words: Uint32Array): Words {
  return isLE ? (words as Words) : byteSwap32(words);
}

export function setBigUint64(
  view: DataView,
  at: number,
  value: bigint,
  littleEndian: boolean,
): void {
  view.setBigUint64(at, value, littleEndian);
}

/** The block of lengths that ends an AEAD's MAC: that of the AAD, then that of the data. */
export function u64Lengths(dataLength: number, aadLength: number, littleEndian: boolean): Bytes {
  const view = new DataView(new ArrayBuffer(16));
  view.setBigUint64(0, BigInt(checkInteger(aadLength, 'aadLength')), abool(littleEndian, 'isLE'));
  view.setBigUint64(8, BigInt(checkInteger(dataLength, 'dataLength')), littleEndian);
  return new Uint8Array(view.buffer);
}
