import { hostChunks } from '#executors';
import type { ChunkBatch, ChunkCipher } from '../sync/chunks.js';
import { chunksOnThisThread } from './executors/this-thread/chunks.js';
import { type Scheduler, scheduler } from './scheduler.js';

/**
 * As `performChunks`, without blocking. The key and the nonce are captured, but the data must not
 * change until the promise settles.
 */
export const performChunksAsync: Scheduler<ChunkBatch, number> = /* @__PURE__ */ scheduler(
  hostChunks,
  chunksOnThisThread,
);

/** How much data a batch should have, if there is that much. A longer one gains nothing. */
export function batchBytes(cipher: ChunkCipher): number {
  const sizes = [...hostChunks, chunksOnThisThread].map((executor) => executor.batchBytes(cipher));
  return Math.max(...sizes);
}
