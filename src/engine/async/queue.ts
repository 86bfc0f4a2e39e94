// Waiting in line, and leaving the line when a signal aborts.

import type { Signal } from './signal.js';

/** A waiter leaves its queue if it can, and tells whether it did. */
type Waiter = () => boolean;
export type Queue = Set<Waiter>;

/** Lets waiters go ahead, in order, until one cannot. */
export function advance(queue: Queue): void {
  for (const waiter of queue) if (!waiter()) break;
}

// A signal gets one listener however many calls share it. Node warns past ten, and searches all of
// them to add or remove one.
const waitersBySignal = /* @__PURE__ */ new WeakMap<object, Queue>();

function onAbort(this: AbortSignal): void {
  advance(waitersBySignal.get(this) as Queue);
}

/** Calls `attempt` whenever it is first in `queue` and that advances, until it returns true. */
export function waitIn(queue: Queue, attempt: () => boolean, signal: Signal): Promise<void> {
  return new Promise((resolve, reject) => {
    const peers = (signal && waitersBySignal.get(signal)) ?? new Set();
    const waiter = () => {
      if (signal?.aborted) reject(signal.reason);
      else if (attempt()) resolve();
      else return false;
      peers.delete(waiter);
      if (peers.size === 0) signal?.removeEventListener('abort', onAbort);
      return queue.delete(waiter);
    };
    if (signal) waitersBySignal.set(signal, peers.add(waiter));
    signal?.addEventListener('abort', onAbort);
    queue.add(waiter);
    if (queue.size === 1 || signal?.aborted) waiter();
  });
}

/** Settles as `work` does, or else as soon as `signal` aborts. */
export function unlessAborted<Result>(work: Promise<Result>, signal: Signal): Promise<Result> {
  if (!signal) return work;
  const queue: Queue = new Set();
  let isSettled = false;
  const settle = () => {
    isSettled = true;
    advance(queue);
  };
  work.then(settle, settle);
  return waitIn(queue, () => isSettled, signal).then(() => work);
}
