// Copies and wipes that leave the event loop free.

import { isTurnOver, pause } from './turns.js';

/** Small, since the system may take a hundred times longer to provide new memory than to fill it. */
const SLICE_BYTES = 2 ** 16;
const PAGE_BYTES = 4096;

/**
 * Does `to.set(from)` whatever their overlap, or without `from`, `to.fill(0)`. If `to` goes away,
 * it is for `check` to notice.
 */
export async function overwrite(
  to: Uint8Array,
  from?: Uint8Array,
  check?: () => void,
): Promise<void> {
  const { length } = from ?? to;
  for (let done = 0; done < length; done += SLICE_BYTES) {
    if (isTurnOver()) await pause();
    check?.();
    const size = Math.min(SLICE_BYTES, length - done);
    const at = from && from.byteOffset < to.byteOffset ? length - done - size : done;
    if (from) to.set(from.subarray(at, at + size), at);
    else if (to.length) to.fill(0, at, at + size);
  }
}

/** Has the system provide the memory of `bytes`, so that a later copy to them is quick. */
export async function touchPages(bytes: Uint8Array): Promise<void> {
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
    if (at % SLICE_BYTES === 0 && isTurnOver()) await pause();
    bytes[at] |= 0;
  }
}
