// An asynchronous call takes one snapshot of its arguments before it returns. From then on it
// touches only memory that its caller cannot reach, until it writes an `output`, once, at the end.
// The exception is memory from `allocShared`, which the caller lends and the pool uses where it lies.

import { copyInto, EMPTY, isIntact, isShifted, overlaps, viewOf } from '../../base/bytes.js';
import { bufferDetached } from '../../base/errors.js';
import { type Signal, unlessAborted } from '../../base/signal.js';
import { DECRYPT, ENCRYPT, FINISH, VERIFY } from '../abi.js';
import { borrow, giveBack, isShared } from '../memory.js';
import { detached, inOnePass, type Operation } from '../operation.js';
import { inTurns, outOfTurn, type Work } from './event-loop.js';
import { Limiter } from './limit.js';
import { SHORT_SNAPSHOT_BYTES, SNAPSHOT_LIMIT } from './place.js';

/** An operation after its snapshot. */
export interface Task {
  /** Its tag is detached. Its input and output start at one byte or lie apart. */
  readonly op: Operation;
  readonly signal: Signal;
  /** Whether the input is a secret copy, apart from the output. Whoever wipes it clears this. */
  mustWipeInput: boolean;
  /** The caller's bytes, if the input is yet to be filled from them before `run` returns. */
  readonly source?: Uint8Array;
}

export interface Executor {
  /** Gives whether the tag held. Once it has settled, it touches none of the task's memory. */
  run(task: Task): Promise<boolean>;
  /** Whether it can take a `source` for this operation, and begin the work while it copies that. */
  takesSource?(op: Operation): boolean;
  readonly hasThreads?: true;
}

/** About what a waiting call takes beside its data: its promises, its state and its job. */
const CALL_BYTES = 16384;

const snapshots = /* @__PURE__ */ new Limiter(() => SNAPSHOT_LIMIT, 60_000);

/** Whether a call with this input would add to snapshots that have reached their limit. */
export function isOverLimit(input: Uint8Array): boolean {
  return !snapshots.hasRoom(0) && !isShared(input);
}

/**
 * Has `executor` perform a snapshot of `op`. If that is aborted, the input is intact and the output
 * is untouched or zero. After a bad tag, the output is as `perform` leaves it.
 */
export async function withSnapshot(
  op: Operation,
  signal: Signal,
  executor: Executor,
): Promise<boolean> {
  const given = detached(op);
  // A subclass could name shared memory as its `buffer`, and give a thread other memory.
  given.input = viewOf(given.input, 0, given.input.length);
  given.output = viewOf(given.output, 0, given.output.length);
  const isInputLent = executor.hasThreads === true && isShared(given.input);
  const isOutputLent = executor.hasThreads === true && canLendOutput(op, given, signal);
  const outputLength = given.output.length;
  const tagLength = given.tag?.length ?? 0;
  const { own, scratch, source } = outOfTurn(() =>
    snapshotOf(given, isInputLent, isOutputLent, executor),
  );
  const isCounted = !isInputLent && own.input.length + own.aad.length <= SHORT_SNAPSHOT_BYTES;
  const held = Math.max(own.input.length, scratch.buffer.byteLength) + own.aad.length;
  const lease = snapshots.take(isCounted ? held + CALL_BYTES : 0);

  const isStaged = own.output !== given.output;
  const isOpening = (op.steps & (DECRYPT | VERIFY)) !== 0;
  const mustWipeInput = scratch !== EMPTY && !isStaged && !isOpening;
  const task = { op: own, signal, mustWipeInput, source };
  const work = executor.run(task);
  // Other threads may be slow to notice an abort. The caller waits for them only if it has lent.
  const mayLeave = executor.hasThreads && !isOutputLent;
  let isAuthentic: boolean | undefined;

  async function cleanUp(): Promise<void> {
    await work.catch(() => {});
    for (const copy of [own.key, own.nonce, own.aad, own.tag]) copy?.fill(0);
    if (task.mustWipeInput || (isStaged && !isAuthentic)) await wipe(scratch);
    giveBack(scratch);
    lease.release();
    const isSpoilt = isAuthentic === undefined ? !isStaged : op.isOutputNew || op.steps & DECRYPT;
    if (!isAuthentic && isSpoilt) await wipe(op.output);
  }

  try {
    const hasHeld = await (mayLeave ? unlessAborted(work, signal) : work);
    if (hasHeld && isStaged) {
      await inTurns(delivering(given.output, outputLength, scratch, !(op.steps & ENCRYPT)));
    }
    if (hasHeld && given.tag && op.steps & FINISH) {
      if (!isIntact(given.tag, tagLength)) throw bufferDetached('output');
      copyInto(given.tag, own.tag as Uint8Array);
    }
    isAuthentic = hasHeld;
    return hasHeld;
  } finally {
    const cleaned = cleanUp();
    if (!(mayLeave && signal?.aborted && isAuthentic === undefined)) await cleaned;
  }
}

/** Work in place cannot be aborted with its input intact, and no kernel takes a shifted overlap. */
function canLendOutput(op: Operation, { input, output }: Operation, signal: Signal): boolean {
  return isShared(output) && !(signal ? overlaps(op.input, op.output) : isShifted(input, output));
}

/**
 * The operation to run, and the scratch buffer that it has borrowed, if any.
 *
 * | Output         | The input is copied to                   | The work writes to |
 * | -------------- | ---------------------------------------- | ------------------ |
 * | the caller's   | scratch                                  | scratch, in place  |
 * | new            | the output, or scratch for a short job   | the output         |
 * | lent, or none  | scratch                                  | the output         |
 *
 * A short job's new output is left to its thread, which then takes the page faults.
 */
function snapshotOf(
  given: Operation,
  isInputLent: boolean,
  isOutputLent: boolean,
  executor: Executor,
): { own: Operation; scratch: Uint8Array; source?: Uint8Array } {
  const { input, output, isOutputNew } = given;
  const [inputLength, outputLength] = [input.length, output.length];
  const isStaged = !isOutputNew && !isOutputLent && outputLength > 0;
  const isShortJob = executor.hasThreads && inputLength <= SHORT_SNAPSHOT_BYTES;
  const fitsOutput = isOutputNew && !isShortJob && inputLength <= outputLength;
  const copiedLength = isInputLent || fitsOutput ? 0 : inputLength;
  const scratchLength = Math.max(copiedLength, isStaged ? outputLength : 0);
  const scratch = scratchLength > 0 ? borrow(scratchLength) : EMPTY;

  const own = { ...given, isOutputNew: !isOutputLent };
  if (!isOutputLent) own.steps = inOnePass(own.steps);
  if (isStaged) own.output = scratch.subarray(0, outputLength);
  const isLeftToExecutor =
    !isShortJob && !isInputLent && !isOutputLent && executor.takesSource?.(own);
  if (!isInputLent) own.input = (fitsOutput ? output : scratch).subarray(0, inputLength);
  if (!isInputLent && !isLeftToExecutor) copyInto(own.input, input);
  own.key = new Uint8Array(given.key);
  own.nonce = new Uint8Array(given.nonce);
  own.aad = new Uint8Array(given.aad);
  own.tag &&= new Uint8Array(own.tag);
  return { own, scratch, source: isLeftToExecutor ? input : undefined };
}

/** The system may take a hundred times longer to provide new memory than to fill it. */
const SLICE_BYTES = 2 ** 18;

/**
 * Copies the result at the start of `scratch` to the caller's `output`, which must still have its
 * `length`. Secret scratch is wiped a slice at a time, while that is in the processor's cache.
 */
function* delivering(
  output: Uint8Array,
  length: number,
  scratch: Uint8Array,
  isSecret: boolean,
): Work<void> {
  for (let at = 0; at < scratch.length; at += SLICE_BYTES) {
    if (at > 0) yield;
    if (!isIntact(output, length)) throw bufferDetached('output');
    const end = Math.min(at + SLICE_BYTES, length);
    if (at < end) copyInto(output, scratch.subarray(at, end), at);
    if (isSecret) scratch.fill(0, at, at + SLICE_BYTES);
  }
}

/** Does `bytes.fill(0)` in turns, for as long as the bytes are there. */
export function wipe(bytes: Uint8Array): Promise<void> {
  function* wiping(): Work<void> {
    for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
      if (at > 0) yield;
      if (isIntact(bytes, bytes.length)) bytes.fill(0, at, at + SLICE_BYTES);
    }
  }
  // Where no later turn can be had, it is all done now.
  return inTurns(wiping()).catch(() => void bytes.fill(0));
}
