// Work on the host's thread pool, through the addon. `crates/node/src/pool.rs` has the queue.
//
// A job is one pass over some data with a kept state, or a batch of chunks. The short steps before
// and after it, such as expanding the key and checking the tag, are done on this thread.

import { outOfMemory } from '../../../base/errors.js';
import { type Signal, throwIfAborted, unlessAborted } from '../../../base/signal.js';
import * as abi from '../../abi.js';
import { AUTHENTICATE, KEEP, SEEK, WRITES } from '../../abi.js';
import type { Derivation } from '../../backends/derivation.js';
import { readResult, writeHeader } from '../../backends/header.js';
import { beginInAddon, loadNative } from '../../backends/native.js';
import { headerFor } from '../../call.js';
import { type ChunkBatch, type ChunkCipher, ChunkRun } from '../../chunks.js';
import { allocateState, releaseState } from '../../memory.js';
import { type Kernel, type Operation, type Plan, withCounter } from '../../operation.js';
import { perform } from '../../perform.js';
import { planFor } from '../../slices.js';
import { inOneTurn } from '../event-loop.js';
import { Limiter } from '../limit.js';
import { placeOperation } from '../request.js';
import type { Executor, Task } from '../snapshot.js';
import { inRounds, performInTurns } from './this-thread.js';

export const POOL: Executor = {
  hasThreads: true,
  run: performTask,
  // Only then is all the data read by one job, which is queued before `run` returns.
  takesSource: (op) => !op.algorithm.plan && !hasLongAad(op) && !hasTwoPasses(op),
};

const hasLongAad = ({ aad }: Operation): boolean => aad.length > abi.WINDOW_ROOM;
const hasTwoPasses = ({ steps }: Operation): boolean => !!(steps & AUTHENTICATE && steps & WRITES);

function performTask(task: Task): Promise<boolean> {
  const { op, signal } = task;
  const plan = planFor(op, Number.POSITIVE_INFINITY);
  if (!op.algorithm.plan) return follow(plan, signal, (step) => performStep(step, task));
  return follow(plan, signal, (piece) =>
    placeOperation(piece, true) === 'pool'
      ? performTask({ op: piece, signal, mustWipeInput: false })
      : performInTurns(piece, signal),
  );
}

async function follow(
  plan: Plan,
  signal: Signal,
  run: (op: Operation) => boolean | Promise<boolean>,
): Promise<boolean> {
  try {
    let next = plan.next();
    while (!next.done) {
      throwIfAborted(signal);
      const outcome = run(next.value);
      // Short steps follow at once, so a call has queued its first job when it returns.
      next = plan.next(typeof outcome === 'boolean' ? outcome : await outcome);
    }
    return next.value;
  } finally {
    plan.return(false);
  }
}

/** `step` is one step of the task's kernel, over all of its data or a slice of its AAD. */
function performStep(step: Operation, task: Task): boolean | Promise<boolean> {
  if (step.input.length > 0) return performPass(step, task);
  return hasLongAad(task.op) && step.aad.length > 0
    ? performInTurns(step, task.signal)
    : perform(step);
}

async function performPass(pass: Operation, task: Task): Promise<boolean> {
  const { algorithm, steps } = task.op;
  // Parts leave the keystream where it began, so a message that is to go on cannot be split.
  const split = steps & KEEP ? 0 : (algorithm as Kernel).definition.steps & SEEK;
  const isLast = !(hasTwoPasses(task.op) && pass.steps & AUTHENTICATE);
  const wipesInput = task.mustWipeInput && isLast;
  await runJob({ ...pass, steps: pass.steps | split }, task.signal, {
    wipesInput,
    source: task.source,
  });
  if (wipesInput) task.mustWipeInput = false;
  return true;
}

export async function chunksOnPool(batch: ChunkBatch, signal: Signal): Promise<number> {
  const run = new ChunkRun(batch);
  try {
    const op = withCounter(run.next(run.count), batch.first);
    run.done = Math.min(await runJob(op, signal, { chunks: batch.cipher }), run.count);
    return run.done;
  } finally {
    run.end();
  }
}

interface JobOptions {
  readonly wipesInput?: boolean;
  readonly source?: Uint8Array;
  readonly chunks?: ChunkCipher;
}

/**
 * Settles when no thread has the data any more. It updates the state in `op.key`, or for `chunks`
 * gives the index of the first that was not authentic.
 */
async function runJob(
  op: Operation,
  signal: Signal,
  { wipesInput = false, source, chunks }: JobOptions,
): Promise<number> {
  const { addon, level, threads } = loadNative();
  const job = allocateState(abi.JOB_STATE_AT + op.key.length);
  const fields = new DataView(job.buffer);
  try {
    writeHeader(fields, headerFor(op, op.steps, 0), level);
    fields.setUint32(abi.JOB_THREADS_AT, threads(), true);
    fields.setUint32(abi.JOB_WIPES_INPUT_AT, Number(wipesInput), true);
    fields.setUint32(abi.JOB_CHUNK_LENGTH_AT, chunks?.chunkLength ?? 0, true);
    fields.setUint32(abi.JOB_COUNTER_END_AT, chunks?.counterEnd ?? 0, true);
    job.set(op.nonce, abi.JOB_NONCE_AT);
    job.set(op.key, abi.JOB_STATE_AT);
    const ended = addon.submit(job, op.input, op.output, ...(source ? [source] : []));
    if (!ended) throw outOfMemory();
    try {
      await unlessAborted(ended, signal);
    } catch (reason) {
      fields.setUint32(abi.JOB_IS_CANCELLED_AT, 1, true);
      await ended;
      throw reason;
    }
    // Node reports up to a thousand jobs in one pass of its event loop, if they keep coming.
    await inOneTurn(() => readResult(fields));
    op.key.set(job.subarray(abi.JOB_STATE_AT));
    return fields.getUint32(abi.JOB_FIRST_FORGED_AT, true);
  } finally {
    releaseState({ key: job });
  }
}

// A derivation goes in rounds. Between them its threads are the pool's again, so other work, and the
// end of the process, wait for one round at most.

/** Each round costs a pass of the event loop, which on a busy server can take as long. */
const ROUND_MICROSECONDS = 20_000;
/** For a call that reports its progress. */
const SHORT_ROUND_MICROSECONDS = 2000;

const derivations = /* @__PURE__ */ new Limiter(() => loadNative().threads(), Infinity);

export function deriveOnPool(derivation: Derivation): Promise<Uint8Array> {
  const { kdf, onProgress, signal } = derivation;
  const length = onProgress ? SHORT_ROUND_MICROSECONDS : ROUND_MICROSECONDS;
  // The calls that are under way share the threads evenly.
  const share = (): number =>
    Math.min(kdf.width, Math.floor(loadNative().threads() / derivations.used));
  return derivations.run(async () => {
    // Calls that are made together count each other before any takes its share.
    await undefined;
    throwIfAborted(signal);
    const run = beginInAddon(derivation, share());
    return inRounds(derivation, run, () => run.advanceOnPool(share(), length));
  }, signal);
}
