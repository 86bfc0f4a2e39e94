// Copies and wipes that leave the event loop free.

import { isTurnOver, pause } from './turns.js';

const SLICE_BYTES = 2 ** 20;

/**
 * Does `to.set(from)` whatever their overlap, or without `from`, `to.fill(0)`. The first slice is
 * done before it returns. If a buffer goes away it stops, which is for the caller to notice.
 */
export async function overwrite(
  to: Uint8Array,
  from?: Uint8Array,
  check?: () => void,
): Promise<void> {
  const { length } = from ?? to;
  for (let done = 0; done < length; done += SLICE_BYTES) {
    if (done && isTurnOver()) await pause();
    check?.();
    const size = Math.min(SLICE_BYTES, length - done);
    const at = from && from.byteOffset < to.byteOffset ? length - done - size : done;
    if (from) to.set(from.subarray(at, at + size), at);
    else if (to.length) to.fill(0, at, at + size);
  }
}
