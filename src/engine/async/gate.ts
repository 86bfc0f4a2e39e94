// A call that holds no copy of its data waits here, with little more than its key. So the memory
// for long data does not grow with the number of calls.

import { threadLimit } from './executors/pool/threads.js';
import { advance, type Queue, waitIn } from './queue.js';
import type { Signal } from './signal.js';

/** Runs `work` when few enough other calls are under way. */
type Gate = <Result>(work: () => Promise<Result>, signal: Signal) => Promise<Result>;

function gate(limit: () => number): Gate {
  const waiting: Queue = new Set();
  let active = 0;

  function admit(): boolean {
    if (active >= limit()) return false;
    active++;
    return true;
  }

  return async (work, signal) => {
    if (!admit()) await waitIn(waiting, admit, signal);
    try {
      return await work();
    } finally {
      active--;
      advance(waiting);
    }
  };
}

/** For calls that are one job each. Enough get in to give every thread a full batch. */
export const admitJob: Gate = /* @__PURE__ */ gate(() => 16 * threadLimit());

/** For calls of many steps, each of which may need a private buffer as long as its data. */
export const admitLong: Gate = /* @__PURE__ */ gate(() => 6 + threadLimit());
