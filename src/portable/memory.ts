// The frame of the js engine. Its kernels keep their state here and work on the window in place.

import { IS_LITTLE_ENDIAN } from '../base/bytes.js';
import { FRAME_BYTES } from '../engine/abi.js';

const buffer = /* @__PURE__ */ new ArrayBuffer(FRAME_BYTES);

export const bytes: Uint8Array = /* @__PURE__ */ new Uint8Array(buffer);

/** For data, which can lie at any offset and has a byte order of its own. */
export const view: DataView = /* @__PURE__ */ new DataView(buffer);

/** `length` words of state, from byte `at` of the frame. */
export function wordsAt(at: number, length: number): Int32Array {
  return new Int32Array(buffer, at, length);
}

/** The whole frame as words. On an interpreter, an index costs a third of a call to `view`. */
export function frameWords(): Int32Array {
  return new Int32Array(buffer);
}

/** Turns the little-endian words from byte `at` to byte `end` into the host's own, or back. */
export function swapIfBigEndian(at: number, end: number): void {
  if (IS_LITTLE_ENDIAN) return;
  for (; at < end; at += 4) view.setInt32(at, view.getInt32(at, true));
}

export function doublesAt(at: number, length: number): Float64Array {
  return new Float64Array(buffer, at, length);
}

/** Little-endian, for a `value` of up to 2^53. */
export function setUint64(at: number, value: number): void {
  view.setUint32(at, value, true);
  view.setUint32(at + 4, value / 2 ** 32, true);
}
