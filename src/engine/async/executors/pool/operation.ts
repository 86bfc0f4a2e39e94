import { isShifted } from '../../../../base/bytes.js';
import type { Signal } from '../../../../base/signal.js';
import type { Operation } from '../../../operation.js';
import { planFor } from '../../../sync/slices.js';
import { needsCapture, type Watch, whileCaptured, withOwnArguments } from '../../capture.js';
import { Gate } from '../../gate.js';
import { isShared } from '../../shared.js';
import { type Piecework, performInPieces } from '../../staging.js';
import { inTurns } from '../../turns.js';
import { isShort, performing } from '../this-thread/operation.js';
import type { OperationExecutor } from '../types.js';
import { isOneJob, performJob, sliceBytes, slotBytes } from './job.js';
import { hasParts, performInParts } from './parts.js';
import { isOnAddon, threadLimit } from './threads.js';
import { outrunsCopying } from './worth.js';

/** Enough get in to give every thread a full batch. */
const jobGate = /* @__PURE__ */ new Gate(() => 16 * threadLimit(), false);

function admitJob(op: Operation, watch: Watch): Promise<boolean> {
  return jobGate.run(() => {
    watch.check();
    return performJob(op, watch.signal);
  }, watch.signal);
}

/** A job copies what it needs, and writes ordinary output only when it has succeeded. */
function performAsJob(op: Operation, signal: Signal): Promise<boolean> {
  return needsCapture(op)
    ? whileCaptured(slotBytes(op), () => performJob(op, signal))
    : withOwnArguments(op, signal, admitJob);
}

async function performPiece(op: Operation, watch: Watch): Promise<boolean> {
  if (isShort(op) || outrunsCopying(op)) return inTurns(performing(op), watch.check);
  if (isOneJob(op)) return admitJob(op, watch);
  watch.check();
  const isParted = hasParts(op);
  // A message that goes in parts is cut into its passes alone.
  const plan = planFor(op, isParted ? Number.POSITIVE_INFINITY : sliceBytes(op));
  const run = (piece: Operation): Promise<boolean> =>
    isParted && !isOneJob(piece)
      ? performInParts(piece, (part) => admitJob(part, watch))
      : performPiece(piece, watch);
  try {
    let next = plan.next();
    while (!next.done) next = plan.next(await run(next.value));
    return next.value;
  } finally {
    plan.return(false);
  }
}

const IN_JOBS: Piecework = {
  // Each of these may need a private buffer as long as its data.
  gate: /* @__PURE__ */ new Gate(() => 6 + threadLimit(), false),
  isLent: ({ input, output }) => isShared(input) && isShared(output) && !isShifted(input, output),
  run: performPiece,
};

export const operationOnPool: OperationExecutor = {
  accepts: (op) => isOnAddon(op.algorithm.family),
  run: (op, signal) =>
    isOneJob(op) ? performAsJob(op, signal) : performInPieces(op, signal, IN_JOBS),
};
