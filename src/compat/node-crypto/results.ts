// Results are `Buffer`s where there is a `Buffer`, and never lie in its shared pool. The name is
// looked up at each call, and not on `globalThis`, so that a bundler's polyfill is found too.

import { wipe } from '../../base/bytes.js';
import { checkEncoding, secretText } from './encodings.js';
import type { Result } from './types.js';

/** V8 keeps an array up to this long on its heap, where zeros cost less than leaving them out. */
const SHORT_BYTES = 64;

/** A result where there is no `Buffer`. It and its slices turn into the text that a `Buffer` does. */
class PrintableBytes extends Uint8Array {
  override toString(encoding = 'utf8', start = 0, end = this.length): string {
    const part = this.subarray(Math.max(0, start), Math.max(0, end));
    return secretText(part, checkEncoding(encoding));
  }

  toJSON(): { type: 'Buffer'; data: number[] } {
    return { type: 'Buffer', data: Array.from(this) };
  }
}

/** Memory for a result. It may hold old bytes, so all of it must be written. */
export function allocate(length: number): Result {
  if (typeof Buffer !== 'function') return new PrintableBytes(length) as unknown as Result;
  return length <= SHORT_BYTES ? Buffer.alloc(length) : Buffer.allocUnsafeSlow(length);
}

export function copyToResult(bytes: Uint8Array): Result {
  const result = allocate(bytes.length);
  result.set(bytes);
  return result;
}

/** Wipes `bytes`. */
export function moveToResult(bytes: Uint8Array): Result {
  const result = copyToResult(bytes);
  wipe(bytes);
  return result;
}
