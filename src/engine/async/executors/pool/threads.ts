// How many of the host's pool threads jobs may use.

import type { Family } from '../../../backends/backend.js';
import { setting } from '../../../backends/environment.js';
import { backendFor } from '../../../backends/select.js';

const LIBUV_DEFAULT_THREADS = 4;

/** Only the addon can reach the pool. */
export function isOnAddon(family: Family): boolean {
  return backendFor(family).name === 'native';
}

let limit: number | undefined;

/** No more than there are cores, and all but one of a pool that has several, for file I/O. */
export function threadLimit(): number {
  if (limit === undefined) {
    const cores = coreCount();
    limit = Math.max(1, Math.min(cores, poolSize(cores) - 1));
  }
  return limit;
}

function poolSize(cores: number): number {
  // Neither uses libuv. Bun has a thread for each core, and Deno adds threads as it needs them.
  if (process.versions.bun) return cores;
  if (process.versions.deno) return Number.POSITIVE_INFINITY;
  const size = setting('UV_THREADPOOL_SIZE');
  // libuv takes a value that is not a number as 0, and 0 as 1.
  return size === undefined ? LIBUV_DEFAULT_THREADS : Number.parseInt(size, 10) || 1;
}

function coreCount(): number {
  // Importing `node:os` would break some bundles. Node before 20.16 has neither of these ways.
  return (
    globalThis.navigator?.hardwareConcurrency ??
    process.getBuiltinModule?.('node:os').availableParallelism() ??
    2
  );
}
