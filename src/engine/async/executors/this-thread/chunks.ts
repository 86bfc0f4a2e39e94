import { throwIfAborted } from '../../../../base/signal.js';
import { backendFor } from '../../../backends/select.js';
import { ChunkRun, performChunks } from '../../../sync/chunks.js';
import { inTurns } from '../../turns.js';
import type { ChunkExecutor } from '../types.js';
import { following } from './operation.js';

/** So short a batch is the last of its message, so a stream of them cannot hold the thread. */
const INLINE_BYTES = 2048;
/** The js engine's usual slices suit its slowest modes, and would only make garbage here. */
const LEAST_SLICE_BYTES = 16384;

export const chunksOnThisThread: ChunkExecutor = {
  accepts: () => true,
  // It stays in the processor's cache.
  batchBytes: () => 2 ** 17,
  async run(batch, signal) {
    if (batch.input.length <= INLINE_BYTES) return performChunks(batch);
    const { turnBytes } = backendFor(batch.cipher.scheme.algorithm.family);
    const run = new ChunkRun(batch);
    try {
      const work = following(run.oneByOne(Math.max(turnBytes, LEAST_SLICE_BYTES)));
      return await inTurns(work, () => throwIfAborted(signal));
    } finally {
      run.end();
    }
  },
};
