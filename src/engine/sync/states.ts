// Arrays for kept states. Allocating one costs as much as a short message does, so one of each
// length is kept for the next message. It holds only zeros while it waits.

import { EMPTY } from '../../base/bytes.js';
import type { Operation } from '../operation.js';

const spares: Map<number, Uint8Array | undefined> = /* @__PURE__ */ new Map();

/** A copy of `state`, which its holder may wipe and drop, or give to `releaseState`. */
export function copyState(state: Uint8Array): Uint8Array {
  const spare = spares.get(state.length);
  if (!spare) return state.slice();
  spares.set(state.length, undefined);
  spare.set(state);
  return spare;
}

/** Wipes the state of `op` and takes it away. Nothing else may refer to it. */
export function releaseState(op: Operation): void {
  if (op.key.length > 0) spares.set(op.key.length, op.key.fill(0));
  op.key = EMPTY;
}
