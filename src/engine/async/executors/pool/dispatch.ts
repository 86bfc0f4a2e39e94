// Gives loaded jobs to the pool's threads, in order.
//
// A thread that has finished stands idle until the event loop wakes and sends it more, which can
// take a quarter as long as a job. So when jobs are waiting, each thread is sent several.

import { loadAddon } from '../../../backends/addon.js';
import { threadLimit } from './threads.js';

/** `MOST_JOBS` in `crates/node/src/batch.rs`. */
const BATCH_JOBS = 8;
/** A batch ends together, so this bounds what a job waits for those behind it. */
const BATCH_BYTES = 2 ** 23;

const NO_LIMIT = 2 ** 32 - 1;

interface Waiting {
  readonly bytes: number;
  end(): void;
}

const waitingBySlot = /* @__PURE__ */ new Map<number, Waiting>();
let runningBatches = 0;

/** Runs the job in `slot`, which takes about as long as a cipher does for `bytes`. */
export function dispatch(slot: number, bytes: number, wasCopied: boolean): Promise<void> {
  return new Promise((end) => {
    waitingBySlot.set(slot, { bytes, end });
    // A thread can work while the next job is copied. Jobs that need no copy come in quick
    // succession, and then one wake-up of each thread serves them all.
    if (wasCopied) startBatches();
    else Promise.resolve().then(startBatches);
  });
}

/** Takes back a job that has no thread yet, and tells whether it could. */
export function withdraw(slot: number): boolean {
  return waitingBySlot.delete(slot);
}

function startBatches(): void {
  const limit = threadLimit();
  while (waitingBySlot.size > 0 && runningBatches < limit) {
    const slots = nextBatch(Math.min(waitingBySlot.size / limit, BATCH_JOBS));
    // The addon counts the batches of all Workers against the limit. Each may still have one, since
    // nothing would wake it when another's ends.
    const ended = loadAddon().start(runningBatches > 0 ? limit : NO_LIMIT, ...slots);
    if (!ended) return;
    runningBatches++;
    const jobs = slots.map((slot) => waitingBySlot.get(slot) as Waiting);
    for (const slot of slots) waitingBySlot.delete(slot);
    ended.then(() => {
      runningBatches--;
      // Before any output is copied, so that the thread does not wait for that.
      startBatches();
      for (const job of jobs) job.end();
    });
  }
}

function nextBatch(share: number): number[] {
  const slots: number[] = [];
  let total = 0;
  for (const [slot, { bytes }] of waitingBySlot) {
    total += bytes;
    if (slots.length > 0 && (slots.length >= share || total > BATCH_BYTES)) break;
    slots.push(slot);
  }
  return slots;
}
