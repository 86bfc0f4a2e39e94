import { hostChunks } from '#executors';
import type { ChunkBatch, ChunkCipher } from '../sync/chunks.js';
import { chunksOnThisThread } from './executors/this-thread/chunks.js';
import type { ChunkRequest } from './executors/types.js';
import { type Scheduler, scheduler } from './scheduler.js';

/**
 * As `performChunks`, without blocking. The key and the nonce are captured, but the data must not
 * change until the promise settles.
 */
export const performChunksAsync: Scheduler<ChunkBatch, number> = /* @__PURE__ */ scheduler(
  hostChunks,
  chunksOnThisThread,
);

/**
 * Where the host makes a new buffer for each chunk, gives those, which spares joining them. They are
 * the results of the first chunks of a short batch: of all, unless one is bad or is refused. Each
 * byte of input is read once, after `check`, which stops the work by throwing.
 */
export function performChunksApart(
  request: ChunkRequest,
  check: () => void,
): Promise<Uint8Array[]> | undefined {
  return hostChunks.find((executor) => executor.runApart)?.runApart?.(request, check);
}

/** How much data a batch should have, if there is that much. A longer one gains nothing. */
export function batchBytes(cipher: ChunkCipher): number {
  const sizes = [...hostChunks, chunksOnThisThread].map((executor) => executor.batchBytes(cipher));
  return Math.max(...sizes);
}
