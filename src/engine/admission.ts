// A call that holds no copy of its data waits here, with little more than its key. So the memory
// for long data does not grow with the number of calls.

import { advance, type Queue, waitIn } from './queue.js';
import type { Signal } from './signal.js';
import { threadLimit } from './threads.js';

/** How many calls may be under way, beside one for each thread. */
const ACTIVE_LIMIT = 6;

let active = 0;
const waiting: Queue = /* @__PURE__ */ new Set();

function admit(): boolean {
  if (active >= ACTIVE_LIMIT + threadLimit()) return false;
  active++;
  return true;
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
