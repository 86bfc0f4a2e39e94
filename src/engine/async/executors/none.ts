// `#executors` for hosts that have only this thread.

import type {
  ChunkExecutor,
  DerivationExecutor,
  DigestExecutor,
  OperationExecutor,
} from './types.js';

export const USES_WEBCRYPTO: boolean = false;

export const hostOperations: OperationExecutor[] = [];
export const hostAes: OperationExecutor[] = [];
export const hostGcm: OperationExecutor[] = [];
export const hostChunks: ChunkExecutor[] = [];
export const hostDigests: DigestExecutor[] = [];
export const hostDerivations: DerivationExecutor[] = [];
