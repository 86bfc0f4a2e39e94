import { pool } from '#native';
import { backendFor } from '#select';
import { EMPTY } from '../../base/bytes.js';
import { detached, type Operation, operation, type Plan } from '../operation.js';
import { perform } from '../sync/perform.js';
import { inSlices, unshift } from '../sync/slices.js';
import type { Signal } from './signal.js';
import { isTurnOver, pause } from './turns.js';

/** Key unwrapping relies on this much never being split. */
const UNSPLIT_BYTES = 16384;

export function isNative({ algorithm }: Operation): boolean {
  return !algorithm.plan && backendFor(algorithm.family).name === 'native';
}

/**
 * Runs `op` in jobs or in slices, straight from its input to its output. `check` comes before each
 * and stops the work by throwing. `signal` only cuts short the wait for a job. A long operation
 * may update a kept state, but not begin one.
 */
export async function performPaced(
  op: Operation,
  check: () => void,
  signal: Signal,
): Promise<boolean> {
  const { algorithm } = op;
  const isPooled = pool && isNative(op) && !pool.isShort(op);
  if (!isPooled && isTurnOver()) await pause();
  check();
  if (pool && isPooled && pool.fits(op)) return pool.perform(op, signal);
  if (!algorithm.plan && op.input.length + op.aad.length <= UNSPLIT_BYTES) return perform(op);

  const long = detached(op);
  const plan = algorithm.plan
    ? algorithm.plan(unshift(long))
    : inSlices(
        long,
        pool && isPooled ? pool.sliceBytes(op) : backendFor(algorithm.family).turnBytes,
      );
  try {
    let next = plan.next();
    while (!next.done) next = plan.next(await performPaced(next.value, check, signal));
    return next.value;
  } finally {
    plan.return(false);
  }
}

function* nothing(): Plan {
  yield* [];
  return true;
}

/** Does nothing. A plan that works by itself yields it, since calls pause only at operations. */
export function idle(): Operation {
  return operation({ plan: nothing }, 0, EMPTY);
}
