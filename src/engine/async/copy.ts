// Copies and wipes, as work that leaves the event loop free.

import { isIntact } from '../../base/bytes.js';
import type { Work } from './turns.js';

/** Small, since the system may take a hundred times longer to provide new memory than to fill it. */
const SLICE_BYTES = 2 ** 16;
const PAGE_BYTES = 4096;

/** Does `to.set(from)`, whatever their overlap. */
export function* copying(to: Uint8Array, from: Uint8Array): Work<void> {
  const { length } = from;
  const isBackward = from.byteOffset < to.byteOffset;
  for (let done = 0; done < length; done += SLICE_BYTES) {
    if (done > 0) yield;
    const size = Math.min(SLICE_BYTES, length - done);
    const at = isBackward ? length - done - size : done;
    to.set(from.subarray(at, at + size), at);
  }
}

/** Does `bytes.fill(0)`, for as long as the bytes are there. */
export function* wiping(bytes: Uint8Array): Work<void> {
  for (let at = 0; at < bytes.length && isIntact(bytes, bytes.length); at += SLICE_BYTES) {
    bytes.fill(0, at, at + SLICE_BYTES);
    if (at + SLICE_BYTES < bytes.length) yield;
  }
}

/** Has the system provide the memory of `bytes`, so that a later copy to them is quick. */
export function* touching(bytes: Uint8Array): Work<void> {
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
    if (at > 0 && at % SLICE_BYTES === 0) yield;
    bytes[at] |= 0;
  }
}
