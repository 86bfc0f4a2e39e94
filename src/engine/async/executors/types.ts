// The executors for each kind of request.

import type { Operation } from '../../operation.js';
import type { ChunkBatch, ChunkCipher } from '../../sync/chunks.js';
import type { Derivation } from '../../sync/derive.js';
import type { Digest } from '../../sync/hashing.js';
import type { Executor } from '../scheduler.js';

/** Gives whether the tag held. */
export type OperationExecutor = Executor<Operation, boolean>;

/** A batch whose result has no place yet. */
export type ChunkRequest = Omit<ChunkBatch, 'output'>;

/** Gives how many chunks were authentic. */
export interface ChunkExecutor extends Executor<ChunkBatch, number> {
  /** The size of batch that it works best on, or 0 if it takes none for `cipher`. */
  batchBytes(cipher: ChunkCipher): number;
  /** `performChunksApart`, if its results come in new buffers anyway. */
  runApart?(request: ChunkRequest, check: () => void): Promise<Uint8Array[]> | undefined;
}

/** Fills the request's output. */
export type DigestExecutor = Executor<Digest, unknown>;

/** Gives the key. */
export type DerivationExecutor = Executor<Derivation, Uint8Array>;
