// Follows a plan as `follow` does, without holding up the event loop.

import { pool } from '#native';
import { dataLength, detached, type Operation } from './operation.js';
import { perform } from './perform.js';
import type { Signal } from './queue.js';
import { backendFor } from './select.js';
import { inSlices, unshift } from './slices.js';
import { isTurnOver, pause } from './turns.js';

/** As much as the calling thread works on between looks at the clock. */
const SLICE_BYTES = 16384;

export function isNative({ algorithm }: Operation): boolean {
  return !algorithm.plan && backendFor(algorithm.family).name === 'native';
}

/**
 * `check` runs before each operation, and stops the plan by throwing. `signal` only cuts short the
 * wait for a job.
 */
export async function followAsync<Result>(
  plan: Generator<Operation, Result, boolean>,
  check?: () => void,
  signal?: Signal,
): Promise<Result> {
  try {
    let next = plan.next();
    while (!next.done) {
      const op = next.value;
      const { algorithm } = op;
      const isPooled = pool && isNative(op) && !pool.isShort(op);
      if (!isPooled && isTurnOver()) await pause();
      check?.();

      let isAuthentic: boolean;
      if (pool && isPooled && pool.fits(op)) {
        isAuthentic = await pool.perform(op, signal);
      } else if (algorithm.plan || dataLength(op) + op.aad.length > SLICE_BYTES) {
        const long = detached(op);
        const { output } = long;
        const inner = algorithm.plan
          ? algorithm.plan(unshift(long))
          : inSlices(long, pool && isPooled ? pool.sliceBytes(op) : SLICE_BYTES);
        isAuthentic = await followAsync(inner, check, signal);
        op.key = long.key;
        if (long.output !== output) op.output = long.output;
      } else {
        isAuthentic = perform(op);
      }
      next = plan.next(isAuthentic);
    }
    return next.value;
  } finally {
    plan.return(undefined as never);
  }
}
