// What an asynchronous call promises: which arguments it captures, and when it writes the output.

import { pool } from '#native';
import { isShifted, overlaps, viewOf } from '../base/bytes.js';
import { bufferDetached } from '../base/errors.js';
import { AUTHENTICATE, DECRYPT, FINISH, VERIFY, WRITES } from '../base/frame.js';
import { admitted, capture, release } from './admission.js';
import { copying, wiping } from './copy.js';
import { dataLength, detached, type Operation, type Plan } from './operation.js';
import { followAsync, isNative } from './paced.js';
import { perform } from './perform.js';
import { type Signal, throwIfAborted } from './queue.js';
import { isShared } from './shared.js';

/** Every engine is done with this much before a pause could help. */
const INLINE_BYTES = 2048;
/** Data up to this length is copied at the call. */
const CAPTURE_BYTES = 2 ** 20;
/** Once so much waits in copies, a call that would add to them does its work at once instead. */
const CAPTURED_LIMIT = 2 ** 26;

let capturedBytes = 0;

/**
 * As `perform`, without blocking. It captures the key, the nonce, the AAD and short data before it
 * returns. If it is aborted, the input is intact and the output is untouched or zero.
 */
export async function performAsync(op: Operation, signal?: Signal): Promise<boolean> {
  throwIfAborted(signal);
  const length = op.input.length + op.aad.length;
  if (pool && isNative(op) ? pool.isShort(op) : length <= INLINE_BYTES) return perform(op);
  if (dataLength(op) > CAPTURE_BYTES || isShared(op.input)) return inSteps(op, signal, false);
  if (capturedBytes > CAPTURED_LIMIT) return perform(op);
  capturedBytes += length;
  try {
    return await (pool && isOneJob(op) ? pool.perform(op, signal) : inSteps(op, signal, true));
  } finally {
    capturedBytes -= length;
  }
}

/** A job copies what it needs, and writes ordinary output only when it has succeeded. */
function isOneJob(op: Operation): boolean {
  return isNative(op) && pool.fits(op);
}

async function inSteps(op: Operation, signal: Signal, isCaptured: boolean): Promise<boolean> {
  const { steps } = op;
  const given = detached(op);
  const own = capture(given);
  const inputLength = given.input.length;
  const outputLength = given.output.length;
  const fullLength = op.output.length;
  // Views of a fixed length do not follow a buffer that is resized. They go empty if it shrinks.
  const input = viewOf(given.input, 0, inputLength);
  const output = viewOf(given.output, 0, outputLength);

  const isAtomic = pool && isOneJob(given);
  const isInPlace = isShared(input) && isShared(output) && !isShifted(input, output);
  // An abort must not leave the input half overwritten.
  const isPrivate =
    isCaptured || (steps & (DECRYPT | VERIFY) && !isInPlace) || (signal && overlaps(input, output));
  /** Where the result is built. */
  let work = output;

  function check(): void {
    const isInputGone = !isCaptured && input.length < inputLength;
    if (isInputGone || op.output.length < fullLength) throw bufferDetached();
    throwIfAborted(signal);
  }

  function* plan(): Plan {
    if (isPrivate && !isAtomic && !(op.isOutputNew && outputLength >= inputLength)) {
      work = new Uint8Array(Math.max(inputLength, outputLength));
    }
    // Two passes over the data must see the same bytes, so the input is read only once.
    const isReadTwice = steps & WRITES && (op.algorithm.plan ? own.tag : steps & AUTHENTICATE);
    const isMoved = isCaptured || isShifted(input, work) || (isReadTwice && !isShared(input));
    own.input = isMoved && !isAtomic ? work.subarray(0, inputLength) : input;
    if (isCaptured) work.set(input);
    else if (own.input !== input) yield copying(input, work);

    const planned = work.subarray(0, outputLength);
    own.output = planned;
    if (!(yield own)) return false;

    // From here on, stopping would do more harm than finishing.
    signal = undefined;
    const isReplaced = own.output.buffer !== work.buffer;
    if (work !== output && !isReplaced) yield copying(own.output, output);
    check();
    if (steps & FINISH) given.tag?.set(own.tag as Uint8Array);
    if (own.output !== planned) {
      op.output = isReplaced ? own.output : output.subarray(0, own.output.length);
    }
    return true;
  }

  function* cleanUp(isOutputSpoilt: unknown): Plan {
    if (work !== output) yield wiping(work);
    return !isOutputSpoilt || (yield wiping(output));
  }

  async function run(): Promise<boolean> {
    let isAuthentic: boolean | undefined;
    try {
      isAuthentic = await followAsync(plan(), check, signal);
      return isAuthentic;
    } catch (error) {
      check();
      throw error;
    } finally {
      const isStopped = isAuthentic === undefined && work === output && !isAtomic;
      await followAsync(cleanUp(isStopped || (isAuthentic === false && steps & DECRYPT)));
    }
  }

  try {
    return await (isCaptured ? run() : admitted(run, signal));
  } finally {
    release(own);
  }
}
