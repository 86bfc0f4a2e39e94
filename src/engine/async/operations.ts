import { hostOperations } from '#executors';
import type { Operation } from '../operation.js';
import { operationAtOnce, operationInTurns } from './executors/this-thread/operation.js';
import { type Scheduler, scheduler } from './scheduler.js';

/**
 * As `perform`, without blocking. It captures the key, the nonce, the AAD and short data before it
 * returns. If it is aborted, the input is intact and the output is untouched or zero.
 */
export const performAsync: Scheduler<Operation, boolean> = /* @__PURE__ */ scheduler(
  operationAtOnce,
  hostOperations,
  operationInTurns,
);
