// A job takes many chunks through `crates/core/src/chunks/mod.rs`.

import { backendFor } from '../../../backends/select.js';
import { type ChunkCipher, ChunkRun } from '../../../sync/chunks.js';
import type { ChunkExecutor } from '../types.js';
import { performChunksJob, sliceBytes } from './job.js';
import { isOnAddon } from './threads.js';

const familyOf = (cipher: ChunkCipher) => cipher.scheme.algorithm.family;

export const chunksOnPool: ChunkExecutor = {
  // What a socket delivers at a time, with the chunk that it completes, stays on this thread.
  accepts: ({ cipher, input }) =>
    isOnAddon(familyOf(cipher)) && input.length > 3 * backendFor(familyOf(cipher)).inlineBytes,
  batchBytes: (cipher) => (isOnAddon(familyOf(cipher)) ? 2 ** 21 : 0),
  async run(batch, signal) {
    const { cipher, first } = batch;
    const run = new ChunkRun(batch);
    try {
      const perJob = Math.ceil(sliceBytes(batch) / cipher.chunkLength);
      for (let end = 0; run.done === end && end < run.count; ) {
        end = Math.min(end + perJob, run.count);
        run.done += await performChunksJob(run.next(perJob), cipher, first + run.done, signal);
      }
      return run.done;
    } finally {
      run.end();
    }
  },
};
