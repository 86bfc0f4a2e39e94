// An operation that is done in pieces, between which the caller's code runs. It keeps the promises
// of a whole one: nobody sees plaintext before its tag holds, and after an abort the input is intact
// and the output is untouched or zero.

import { isShifted, overlaps } from '../../base/bytes.js';
import type { Signal } from '../../base/signal.js';
import { AUTHENTICATE, DECRYPT, VERIFY, WRITES } from '../abi.js';
import { inOnePass, type Operation } from '../operation.js';
import {
  isResizable,
  needsCapture,
  type Watch,
  whileCaptured,
  withOwnArguments,
} from './capture.js';
import { copying, wiping } from './copy.js';
import type { Gate } from './gate.js';
import { inTurns } from './turns.js';

/** An executor's part in it. */
export interface Piecework {
  /** Where calls wait that have not captured their data. */
  readonly gate: Gate;
  /** Whether the caller has lent both arrays, and so will neither look at nor change them. */
  isLent(op: Operation): boolean;
  /** Goes straight from the input to the output, and calls `watch.check` before each piece. */
  run(op: Operation, watch: Watch): Promise<boolean>;
}

/** How the data travels. */
interface Route {
  readonly steps: number;
  /** Whether the result is built in memory of the call's own, and then copied to the output. */
  readonly isPrivate: boolean;
  /** When the input is copied to where the result is built, if it is. */
  readonly move: 'at the call' | 'in turns' | undefined;
}

function chooseRoute(op: Operation, isLent: boolean, canAbort: boolean): Route {
  const { input, output } = op;
  const steps = isLent ? op.steps : inOnePass(op.steps);
  const isCaptured = needsCapture(op);
  const mustHide =
    isCaptured ||
    isResizable(output) ||
    (!isLent && (steps & (DECRYPT | VERIFY)) !== 0) ||
    (canAbort && overlaps(input, output));
  const isOutputHidden = op.isOutputNew && output.length >= input.length;
  const isPrivate = mustHide && !isOutputHidden;
  if (isCaptured) return { steps, isPrivate, move: 'at the call' };

  // Two passes over the data must see the same bytes.
  const isReadTwice = steps & WRITES && (op.algorithm.plan ? op.tag : steps & AUTHENTICATE);
  const mustMove = (isReadTwice && !isLent) || (!isPrivate && isShifted(input, output));
  return { steps, isPrivate, move: mustMove ? 'in turns' : undefined };
}

async function travel(
  op: Operation,
  route: Route,
  watch: Watch,
  worker: Piecework,
): Promise<boolean> {
  const { input, output } = op;
  const place = route.isPrivate ? new Uint8Array(Math.max(input.length, output.length)) : output;
  const staged: Operation = {
    ...op,
    steps: route.steps,
    input: route.move ? place.subarray(0, input.length) : input,
    output: place.subarray(0, output.length),
    isOutputNew: op.isOutputNew || route.isPrivate,
  };
  let isOutputSpoilt = !route.isPrivate;
  try {
    if (route.move === 'at the call') place.set(input);
    // The call returns its promise before it does any other work.
    await undefined;
    if (route.move === 'in turns') await inTurns(copying(place, input), watch.check);
    const isAuthentic = await worker.run(staged, watch);
    watch.signal = undefined;
    if (isAuthentic && route.isPrivate) await deliver(output, staged.output, watch);
    watch.check();
    isOutputSpoilt = !isAuthentic && (op.isOutputNew || (op.steps & DECRYPT) !== 0);
    return isAuthentic;
  } finally {
    if (route.isPrivate) await inTurns(wiping(place));
    if (isOutputSpoilt) await inTurns(wiping(output));
  }
}

async function deliver(output: Uint8Array, result: Uint8Array, watch: Watch): Promise<void> {
  watch.check();
  if (isResizable(output)) output.set(result);
  else await inTurns(copying(output, result), watch.check);
}

export function performInPieces(
  op: Operation,
  signal: Signal,
  worker: Piecework,
): Promise<boolean> {
  return withOwnArguments(op, signal, (own, watch) => {
    const route = chooseRoute(own, worker.isLent(own), signal !== undefined);
    if (route.move === 'at the call') {
      return whileCaptured(own.input.length + own.aad.length, () =>
        travel(own, route, watch, worker),
      );
    }
    return worker.gate.run((renew) => {
      const { check } = watch;
      watch.check = () => {
        renew();
        check();
      };
      check();
      return travel(own, route, watch, worker);
    }, signal);
  });
}
