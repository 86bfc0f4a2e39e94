// The batches of streams and files. Their drivers own the data, so these take no snapshot of it.

import { type Signal, throwIfAborted } from '../../base/signal.js';
import { GCM } from '../abi.js';
import { backendFor } from '../backends/select.js';
import type { ChunkBatch, ChunkCipher } from '../chunks.js';
import { MAY_HAVE_ADDON } from '../host.js';
import { chunksOnPool } from './executors/pool.js';
import { chunksInTurns } from './executors/this-thread.js';
import { chunksOnWebCrypto, firstChunksOnWebCrypto } from './executors/webcrypto/chunks.js';
import { type Place, place } from './place.js';
import { hostOf } from './request.js';

/** Where a batch of so many bytes runs. */
export function placeChunks({ scheme: { algorithm }, nonce }: ChunkCipher, bytes: number): Place {
  const suitsWebCrypto = !algorithm.plan && algorithm.definition === GCM && nonce.length === 12;
  return place({ kind: 'chunks', bytes, suitsWebCrypto }, hostOf(backendFor(algorithm.family)));
}

/**
 * As `performChunks`, without blocking. It copies the key and the nonce, but nobody else may be
 * able to reach the data until the promise settles.
 */
export async function performChunksAsync(batch: ChunkBatch, signal?: Signal): Promise<number> {
  throwIfAborted(signal);
  const where = placeChunks(batch.cipher, batch.input.length);
  if (MAY_HAVE_ADDON && where === 'pool') return chunksOnPool(batch, signal);
  if (BUILD === 'web' && where === 'webcrypto') return chunksOnWebCrypto(batch, signal);
  // Even a short batch waits for a turn, since a loop of them would otherwise hold the thread.
  return chunksInTurns(batch, signal);
}

/**
 * Where the host makes a new buffer for each chunk, gives those, which spares joining them. They are
 * the results of the first few chunks, up to one that is bad or is refused. Each byte of input is
 * read once, after `check`, which stops the work by throwing.
 */
export function performChunksApart(
  batch: Omit<ChunkBatch, 'output'>,
  check: () => void,
): Promise<Uint8Array[]> | undefined {
  return BUILD === 'web' && placeChunks(batch.cipher, batch.input.length) === 'webcrypto'
    ? firstChunksOnWebCrypto(batch, check)
    : undefined;
}
