// Results are `Buffer`s where there is a `Buffer`, and never lie in its shared pool. The name is
// looked up at each call, and not on `globalThis`, so that a bundler's polyfill is found too.

import { wipe } from '../../base/bytes.js';

/** V8 keeps an array up to this long on its heap, where zeros cost less than leaving them out. */
const SHORT_BYTES = 64;

/** Memory for a result. It may hold old bytes, so all of it must be written. */
export function allocate(length: number): Uint8Array {
  if (typeof Buffer !== 'function') return new Uint8Array(length);
  return length <= SHORT_BYTES ? Buffer.alloc(length) : Buffer.allocUnsafeSlow(length);
}

export function copyToResult(bytes: Uint8Array): Uint8Array {
  const result = allocate(bytes.length);
  result.set(bytes);
  return result;
}

/** Wipes `bytes`. */
export function moveToResult(bytes: Uint8Array): Uint8Array {
  const result = copyToResult(bytes);
  wipe(bytes);
  return result;
}
