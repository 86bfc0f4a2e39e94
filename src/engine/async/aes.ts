// `performAsync` with the executors that a host has for AES alone. They are apart from the others
// so that a bundle without AES, or without GCM, does not take them in.

import { hostAes, hostGcm, hostOperations } from '#executors';
import type { Operation } from '../operation.js';
import { operationAtOnce, operationInTurns } from './executors/this-thread/operation.js';
import { type Scheduler, scheduler } from './scheduler.js';

/** For the modes that are built on CTR and CBC. */
export const performAesAsync: Scheduler<Operation, boolean> = /* @__PURE__ */ scheduler(
  operationAtOnce,
  hostAes,
  hostOperations,
  operationInTurns,
);

/** For GCM, and the modes that end in it. */
export const performGcmAsync: Scheduler<Operation, boolean> = /* @__PURE__ */ scheduler(
  operationAtOnce,
  hostGcm,
  hostOperations,
  operationInTurns,
);
