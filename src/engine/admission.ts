// A call that holds no copy of its data waits here for its turn, with little more than its key.

import { pool } from '#native';
import type { Operation } from './operation.js';
import { advance, type Queue, type Signal, waitIn } from './queue.js';

/** How many calls may be under way, beside one for each thread. */
const ACTIVE_LIMIT = 6;

let active = 0;
const waiting: Queue = /* @__PURE__ */ new Set();

function admit(): boolean {
  return active < ACTIVE_LIMIT + (pool ? pool.threads() : 0) && ++active > 0;
}

/** Runs `work` when few enough other calls are under way. */
export async function admitted<Result>(
  work: () => Promise<Result>,
  signal: Signal,
): Promise<Result> {
  if (!admit()) await waitIn(waiting, admit, signal);
  try {
    return await work();
  } finally {
    active--;
    advance(waiting);
  }
}

const CAPTURED = ['key', 'nonce', 'aad', 'tag'] as const;

/** The same operation, with copies of all but its data. */
export function capture(op: Operation): Operation {
  const own = { ...op };
  for (const name of CAPTURED) own[name] &&= new Uint8Array(op[name] as Uint8Array);
  return own;
}

/** Wipes the copies. A nonce or associated data can be secret too: those of a KDF are. */
export function release(own: Operation): void {
  for (const name of CAPTURED) own[name]?.fill(0);
}
