// Copies and wipes as operations, so that an asynchronous call can pause in a long one.

import { EMPTY } from '../base/bytes.js';
import { type Operation, operation, type Plan } from './operation.js';

const SLICE_BYTES = 262144;

/** Does `to.set(from)`. The two may overlap in any way. */
export function copying(from: Uint8Array | undefined, to: Uint8Array): Operation {
  return operation({ plan: () => write(from, to) }, 0, EMPTY);
}

/** Does `bytes.fill(0)`, unless their buffer is gone. */
export function wiping(bytes: Uint8Array): Operation {
  return copying(undefined, bytes);
}

function* write(from: Uint8Array | undefined, to: Uint8Array): Plan {
  const { length } = from ?? to;
  const isBackward = from && from.byteOffset < to.byteOffset;
  for (let done = 0; done < length && to.length; done += SLICE_BYTES) {
    const start = isBackward ? Math.max(length - done - SLICE_BYTES, 0) : done;
    const end = isBackward ? length - done : done + SLICE_BYTES;
    if (from) to.set(from.subarray(start, end), start);
    else to.fill(0, start, end);
    // This does nothing, but a call pauses only between operations.
    if (length > SLICE_BYTES) yield wiping(EMPTY);
  }
  return true;
}
