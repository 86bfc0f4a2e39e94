// What an asynchronous call promises: which arguments it captures, and when it writes the output.

import { pool } from '#native';
import { isIntact, isShifted, overlaps } from '../../base/bytes.js';
import { bufferDetached } from '../../base/errors.js';
import { AUTHENTICATE, DECRYPT, FINISH, VERIFY, WRITES } from '../abi.js';
import { dataLength, detached, inOnePass, type Operation } from '../operation.js';
import { perform } from '../sync/perform.js';
import { capture } from './capture.js';
import { overwrite } from './copy.js';
import { isNative, performPaced } from './paced.js';
import { isShared } from './shared.js';
import { type Signal, throwIfAborted } from './signal.js';

/** Every engine is done with this much before a pause could help. */
const INLINE_BYTES = 2048;
/** Data up to this length is copied at the call. */
const CAPTURE_BYTES = 2 ** 20;
/** Once so much waits in copies, a call that would add to them does its work at once instead. */
const CAPTURED_LIMIT = 2 ** 26;

let capturedBytes = 0;
/** Without threads nothing is gained by overlap, so calls with longer data go one at a time. */
let lastLongCall: Promise<boolean> | undefined;

/**
 * As `perform`, without blocking. It captures the key, the nonce, the AAD and short data before it
 * returns. If it is aborted, the input is intact and the output is untouched or zero.
 */
export async function performAsync(op: Operation, signal?: Signal): Promise<boolean> {
  throwIfAborted(signal);
  const length = op.input.length + op.aad.length;
  if (pool && isNative(op) ? pool.isShort(op) : length <= INLINE_BYTES) return perform(op);
  if (dataLength(op) > CAPTURE_BYTES || (pool && isShared(op.input))) {
    return inSteps(op, signal, false);
  }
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

/** Gives a check that throws once the caller has transferred or resized `bytes`. */
function watch(bytes: Uint8Array, name: string): () => void {
  const { length } = bytes;
  return () => {
    if (!isIntact(bytes, length)) throw bufferDetached(name);
  };
}

/** Waits for its turn, unless its data `isCaptured`, which must then happen before it returns. */
async function inSteps(op: Operation, signal: Signal, isCaptured: boolean): Promise<boolean> {
  const own = detached(op);
  const { steps, input, output, tag } = own;
  const copies = capture(own);
  const checkInput = watch(op.input, 'data');
  const checkOutput = watch(op.output, 'output');

  function check(): void {
    if (!isCaptured) checkInput();
    checkOutput();
    throwIfAborted(signal);
  }

  async function run(): Promise<boolean> {
    check();
    const isSliced = !(pool && isOneJob(own));
    const isInPlace = pool && isShared(input) && isShared(output) && !isShifted(input, output);
    if (pool && isSliced && !isInPlace && isNative(op)) own.steps = inOnePass(steps);

    // Nobody may see plaintext before its tag, and an abort must not spoil the input.
    const mustHide =
      isCaptured ||
      (steps & (DECRYPT | VERIFY) && !isInPlace) ||
      (signal && overlaps(input, output));
    const isOutputHidden = op.isOutputNew && output.length >= input.length;
    /** Where the result is built. */
    const work =
      isSliced && mustHide && !isOutputHidden
        ? new Uint8Array(Math.max(input.length, output.length))
        : output;
    // Two passes over the data must see the same bytes.
    const isReadTwice = steps & WRITES && (op.algorithm.plan ? tag : own.steps & AUTHENTICATE);
    const movesInput = isCaptured || isShifted(input, work) || (isReadTwice && !isInPlace);

    let isOutputSpoilt: unknown = isSliced && work === output;
    try {
      own.output = work.subarray(0, output.length);
      if (isSliced && movesInput) {
        own.input = work.subarray(0, input.length);
        if (isCaptured) work.set(input);
        else await overwrite(work, input, check);
      }
      const isAuthentic = await performPaced(own, check, signal);
      // From here on, stopping would do more harm than finishing.
      signal = undefined;
      isOutputSpoilt = !isAuthentic && (steps & DECRYPT || (pool && op.isOutputNew));
      if (isAuthentic && work !== output) await overwrite(output, own.output, check);
      check();
      if (steps & FINISH) tag?.set(own.tag as Uint8Array);
      return isAuthentic;
    } catch (error) {
      check();
      throw error;
    } finally {
      if (work !== output) await overwrite(work);
      if (isOutputSpoilt) await overwrite(output);
    }
  }

  try {
    if (isCaptured) return await run();
    if (pool) return await (isOneJob(own) ? pool.admitJob : pool.admitLong)(run, signal);
    lastLongCall = Promise.resolve(lastLongCall).then(run, run);
    return await lastLongCall;
  } finally {
    for (const copy of copies) copy.fill(0);
  }
}
