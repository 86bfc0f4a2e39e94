// Each measurement has a new process, under a cap on its memory and its time.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { MiB } from '../workload.js';

const MOST_BYTES = 3072 * MiB;
const MOST_SECONDS = 30;

/**
 * Runs `use` with a new process, and kills that afterwards. The cap is on resident memory, which is
 * watched where there is a /proc: a limit on address space would stop V8 from starting.
 *
 * @template Result
 * @param {string} file @param {string[]} args
 * @param {(next: (request?: string) => Promise<any>) => Promise<Result>} use `next` gives a message
 * @returns {Promise<Result>}
 */
export async function withChild(file, args, use) {
  const child = fork(new URL(file, import.meta.url), args);
  const closed = once(child, 'exit');
  const deadline = performance.now() + 1000 * MOST_SECONDS;
  /** @type {NodeJS.Timeout | undefined} */
  let watch;
  /** @type {Promise<never>} */
  const stopped = new Promise((_, reject) => {
    closed.then(() => reject(new Error('the process ended')));
    watch = setInterval(() => {
      if (performance.now() > deadline) reject(new Error(`over ${MOST_SECONDS} s`));
      if (residentBytes(child.pid) > MOST_BYTES) reject(new Error(`over ${MOST_BYTES / MiB} MiB`));
    }, 50);
  });

  /** @param {string} [request] */
  async function next(request) {
    if (request) child.send(request);
    return (await once(child, 'message'))[0];
  }
  try {
    return await Promise.race([use(next), stopped]);
  } finally {
    clearInterval(watch);
    child.kill('SIGKILL');
    await closed;
  }
}

/** @param {number | undefined} pid */
function residentBytes(pid) {
  try {
    return 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  } catch {
    return 0;
  }
}
