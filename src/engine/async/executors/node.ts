// `#executors` for Node, Bun and Deno.

import { chunksOnPool } from './pool/chunks.js';
import { derivationOnPool } from './pool/derivation.js';
import { operationOnPool } from './pool/operation.js';
import type {
  ChunkExecutor,
  DerivationExecutor,
  DigestExecutor,
  OperationExecutor,
} from './types.js';

export const USES_WEBCRYPTO: boolean = false;

export const hostOperations: OperationExecutor[] = [operationOnPool];
export const hostAes: OperationExecutor[] = [];
export const hostGcm: OperationExecutor[] = [];
export const hostChunks: ChunkExecutor[] = [chunksOnPool];
export const hostDigests: DigestExecutor[] = [];
export const hostDerivations: DerivationExecutor[] = [derivationOnPool];
