// What an asynchronous call promises: which arguments it captures, and when it writes the output.

import { pool } from '#native';
import { isShifted, overlaps } from '../base/bytes.js';
import { bufferDetached } from '../base/errors.js';
import { AUTHENTICATE, DECRYPT, FINISH, VERIFY, WRITES } from '../base/frame.js';
import { capture } from './capture.js';
import { overwrite } from './copy.js';
import { dataLength, detached, inOnePass, type Operation } from './operation.js';
import { isNative, performPaced } from './paced.js';
import { perform } from './perform.js';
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
  if (dataLength(op) > CAPTURE_BYTES || (pool && isShared(op.input)))
    return inSteps(op, signal, false);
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
  const own = detached(op);
  const { steps, input, output, tag } = own;
  const copies = capture(own);
  const inputLength = input.length;
  const outputLength = output.length;
  const givenInput = op.input.length;
  const givenOutput = op.output.length;

  function check(): void {
    if (!isCaptured && op.input.length !== givenInput) throw bufferDetached('data');
    if (op.output.length !== givenOutput) throw bufferDetached('output');
    // Once it has seen a resizable buffer, optimised code in Node 20 can report the length that a
    // transferred array used to have. An element tells the truth.
    if (pool && !isCaptured && givenInput && op.input[0] === undefined)
      throw bufferDetached('data');
    if (pool && givenOutput && op.output[0] === undefined) throw bufferDetached('output');
    throwIfAborted(signal);
  }

  async function run(): Promise<boolean> {
    check();
    const needsCare = !(pool && isOneJob(own));
    const isInPlace = pool && isShared(input) && isShared(output) && !isShifted(input, output);
    // Nobody may see plaintext before its tag, and an abort must not spoil the input.
    const isPrivate =
      (isCaptured ||
        (steps & (DECRYPT | VERIFY) && !isInPlace) ||
        (signal && overlaps(input, output))) &&
      !(op.isOutputNew && outputLength >= inputLength);
    /** Where the result is built. */
    const work =
      needsCare && isPrivate ? new Uint8Array(Math.max(inputLength, outputLength)) : output;
    if (pool && needsCare && !isInPlace && isNative(op)) own.steps = inOnePass(steps);
    // Two passes over the data must see the same bytes.
    const isReadTwice = steps & WRITES && (op.algorithm.plan ? tag : own.steps & AUTHENTICATE);
    let isOutputSpoilt: unknown = needsCare && work === output;
    try {
      if (needsCare && (isCaptured || isShifted(input, work) || (isReadTwice && !isInPlace))) {
        own.input = work.subarray(0, inputLength);
        if (isCaptured) work.set(input);
        else await overwrite(work, input, check);
      }
      own.output = work.subarray(0, outputLength);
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
