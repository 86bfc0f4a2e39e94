// Starting Workers, and keeping them for a moment after a job.
//
// A page's policy may forbid them. Then the constructor throws (Trusted Types), or the Worker
// reports an error (a Content Security Policy). Nothing is sent to one until it has answered.

import { PROGRAM } from './program.js';

/** A Worker that is not heard from in this time is done without, until it is. */
const START_MILLISECONDS = 2000;
/** Starting one takes some 10 ms. An idle one holds its last job's wiped memory. */
const IDLE_MILLISECONDS = 1000;

const idle = /* @__PURE__ */ new Map<Worker, ReturnType<typeof setTimeout>>();
let hasFailed = false;

export function hasWorkers(): boolean {
  return !hasFailed && typeof Worker === 'function';
}

/** A Worker that is ready for a job, if one can be had. */
export async function takeWorker(): Promise<Worker | undefined> {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  if (!hasWorkers()) return undefined;
  try {
    return await start();
  } catch {
    hasFailed = true;
    return undefined;
  }
}

/** For a Worker that has no job. */
export function releaseWorker(worker: Worker): void {
  function retire(): void {
    if (idle.delete(worker)) worker.terminate();
  }
  worker.onmessage = worker.onerror = null;
  idle.set(worker, setTimeout(retire, IDLE_MILLISECONDS));
}

async function start(): Promise<Worker> {
  const url = URL.createObjectURL(new Blob([PROGRAM], { type: 'text/javascript' }));
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const worker = new Worker(url, { name: 'fleetcipher' });
      worker.onmessage = () => resolve(worker);
      worker.onerror = (event) => {
        // Otherwise it would reach the page's own handler of errors.
        event.preventDefault();
        worker.terminate();
        reject(event);
      };
      timer = setTimeout(() => {
        worker.onmessage = () => {
          hasFailed = false;
          releaseWorker(worker);
        };
        reject();
      }, START_MILLISECONDS);
    });
  } finally {
    clearTimeout(timer);
    URL.revokeObjectURL(url);
  }
}
