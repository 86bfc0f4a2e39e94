// `#executors` for browsers, and for any other host that gets their build.

import type {
  ChunkExecutor,
  DerivationExecutor,
  DigestExecutor,
  OperationExecutor,
} from './types.js';
import { aesOnWebCrypto } from './webcrypto/aes.js';
import { chunksOnWebCrypto } from './webcrypto/chunks.js';
import { digestOnWebCrypto } from './webcrypto/digest.js';
import { gcmOnWebCrypto } from './webcrypto/gcm.js';
import { pbkdf2OnWebCrypto } from './webcrypto/pbkdf2.js';
import { derivationInWorker } from './worker/derivation.js';

export const USES_WEBCRYPTO: boolean = true;

export const hostOperations: OperationExecutor[] = [];
export const hostAes: OperationExecutor[] = [aesOnWebCrypto];
export const hostGcm: OperationExecutor[] = [gcmOnWebCrypto];
export const hostChunks: ChunkExecutor[] = [chunksOnWebCrypto];
export const hostDigests: DigestExecutor[] = [digestOnWebCrypto];
export const hostDerivations: DerivationExecutor[] = [pbkdf2OnWebCrypto, derivationInWorker];
