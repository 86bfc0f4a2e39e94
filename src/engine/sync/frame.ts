// Parts of a frame.

import { copyInto } from '../../base/bytes.js';
import { WINDOW_AT } from '../abi.js';
import { type Backend, CACHED_VIEWS } from '../backends/backend.js';

/** V8 leaves compiled code to `fill`, which takes three times as long as copying these. */
const ZEROS = /* @__PURE__ */ new Uint8Array(256);

/** Wipes at least the first `length` bytes of the window. `copyInto` says why by the prototype. */
export function clearWindow(frame: Uint8Array, length: number): void {
  if (!IS_PURE && length <= ZEROS.length) copyInto(frame, ZEROS, WINDOW_AT);
  else Uint8Array.prototype.fill.call(frame, 0, WINDOW_AT, WINDOW_AT + length);
}

/** Part of the frame. */
export function view(backend: Backend, start: number, length: number): Uint8Array {
  // Beside the js engine's work a new view costs little, so its own build keeps none.
  if (IS_PURE) return backend.frame.subarray(start, start + length);
  const { frame, views } = backend;
  const cached = views[length];
  if (cached?.[0] === start) return cached[1];
  const made = frame.subarray(start, start + length);
  if (length < CACHED_VIEWS) views[length] = [start, made];
  return made;
}
