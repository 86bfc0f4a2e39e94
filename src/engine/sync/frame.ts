// Moving bytes into and out of a frame. In Node 20, looking up a method on a typed array takes a
// third as long as copying a key, and taking it from the prototype takes nothing.

import { WINDOW_AT } from '../abi.js';
import { type Backend, CACHED_VIEWS } from '../backends/backend.js';

/** Copies `bytes` to byte `at` of `target`. */
export function put(target: Uint8Array, bytes: Uint8Array, at: number): void {
  Uint8Array.prototype.set.call(target, bytes, at);
}

/** Wipes the first `length` bytes of the window. */
export function clearWindow(frame: Uint8Array, length: number): void {
  Uint8Array.prototype.fill.call(frame, 0, WINDOW_AT, WINDOW_AT + length);
}

/** Part of the frame. */
export function view({ frame, views }: Backend, start: number, length: number): Uint8Array {
  const cached = views[length];
  if (cached?.[0] === start) return cached[1];
  const made = frame.subarray(start, start + length);
  if (length < CACHED_VIEWS) views[length] = [start, made];
  return made;
}
