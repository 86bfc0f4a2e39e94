import { backendFor } from '../../../backends/select.js';
import { dataLength, type Operation } from '../../../operation.js';
import { perform } from '../../../sync/perform.js';
import { planFor } from '../../../sync/slices.js';
import { hasRoomToCapture, needsCapture } from '../../capture.js';
import { Gate } from '../../gate.js';
import { type Piecework, performInPieces } from '../../staging.js';
import { inTurns } from '../../turns.js';
import type { OperationExecutor } from '../types.js';

/** A mode may make many crossings for its bytes, on any engine. */
const MODE_INLINE_BYTES = 2048;
/** Key unwrapping relies on this much never being split. */
const UNSPLIT_BYTES = 16384;

const bytesOf = (op: Operation): number => dataLength(op) + op.aad.length;

/** Whether putting `op` off would cost as much as doing it. */
export function isShort(op: Operation): boolean {
  const { plan, family } = op.algorithm;
  return bytesOf(op) <= (plan ? MODE_INLINE_BYTES : backendFor(family).inlineBytes);
}

/** When copies have run out of room, doing the work slows the caller to the pace of the rest. */
export const operationAtOnce: OperationExecutor = {
  accepts: (op) => isShort(op) || (!hasRoomToCapture() && needsCapture(op)),
  run: perform,
};

/** `op` as work. A long one may update a kept state, but not begin one. */
export function* performing(op: Operation): Generator<void, boolean> {
  const { turnBytes } = backendFor(op.algorithm.family);
  const isOneSlice = !op.algorithm.plan && bytesOf(op) <= Math.max(turnBytes, UNSPLIT_BYTES);
  return isOneSlice ? perform(op) : yield* following(planFor(op, turnBytes));
}

/** As `follow`, as work. */
export function* following<Result>(
  plan: Generator<Operation, Result, boolean>,
): Generator<void, Result> {
  try {
    let next = plan.next();
    while (!next.done) {
      next = plan.next(yield* performing(next.value));
      yield;
    }
    return next.value;
  } finally {
    plan.return(undefined as never);
  }
}

const IN_TURNS: Piecework = {
  // Without threads nothing is gained by overlap, so calls with long data go one at a time.
  gate: /* @__PURE__ */ new Gate(() => 1, true),
  isLent: () => false,
  run: (op, watch) => inTurns(performing(op), watch.check),
};

export const operationInTurns: OperationExecutor = {
  accepts: () => true,
  run: (op, signal) => performInPieces(op, signal, IN_TURNS),
};
