// An operation on this thread, from start to end: in one call, in slices, or by its mode's plan.

import { isShifted } from '../base/bytes.js';
import { DECRYPT, KEEP, KEY, WINDOW_ROOM } from './abi.js';
import type { Backend } from './backends/backend.js';
import { backendFor } from './backends/select.js';
import { BY_ADDRESS, call } from './call.js';
import {
  type Algorithm,
  dataLength,
  detached,
  inOnePass,
  type Operation,
  operation,
} from './operation.js';
import { inSlices, planFor, SLICE_BYTES } from './slices.js';

/** Runs `op` and returns whether its tag held. If not, its output holds no plaintext. */
export function perform(op: Operation): boolean {
  const isAuthentic = attempt(op);
  if (!isAuthentic && op.steps & DECRYPT) op.output.fill(0);
  return isAuthentic;
}

function attempt(op: Operation): boolean {
  const { algorithm } = op;
  if (algorithm.plan) return follow(planFor(op, SLICE_BYTES));
  const backend = backendFor(algorithm.family);
  const length = dataLength(op);
  const isShort = length + op.aad.length <= backend.copyLimit;
  return isShort ? call(backend, op, length) : attemptLong(backend, op);
}

function attemptLong(backend: Backend, op: Operation): boolean {
  if (op.isOutputNew) op.steps = inOnePass(op.steps);
  // A piece of a longer message has no tag, and a copy of `op` would show beside its work.
  const long = op.tagLength === 0 ? op : detached(op);
  const isOneCall =
    backend.takesAddresses && op.aad.length <= WINDOW_ROOM && !isShifted(long.input, long.output);
  const isAuthentic = isOneCall
    ? call(backend, long, BY_ADDRESS)
    : follow(inSlices(long, SLICE_BYTES));
  op.key = long.key;
  return isAuthentic;
}

/** Runs a plan to its end. If an operation throws, the plan's `finally` blocks still run. */
export function follow<Result>(plan: Generator<Operation, Result, boolean>): Result {
  try {
    let next = plan.next();
    while (!next.done) next = plan.next(perform(next.value));
    return next.value;
  } finally {
    plan.return(undefined as never);
  }
}

/** Bytes that stand in for `key` in operations that lack the `KEY` step. The caller wipes them. */
export function expandKey(algorithm: Algorithm, key: Uint8Array): Uint8Array {
  if (algorithm.plan) return algorithm.expand?.(key) ?? new Uint8Array(key);
  const op = operation(algorithm, KEY | KEEP, key);
  perform(op);
  return op.key;
}
