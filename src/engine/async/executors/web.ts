// `#executors` for browsers, and for any other host that gets their build.

import type { ChunkExecutor, OperationExecutor } from './types.js';
import { aesOnWebCrypto } from './webcrypto/aes.js';
import { chunksOnWebCrypto } from './webcrypto/chunks.js';
import { gcmOnWebCrypto } from './webcrypto/gcm.js';

export { hostDerivations, hostDigests } from './web-hashes.js';

export const USES_WEBCRYPTO: boolean = true;

export const hostOperations: OperationExecutor[] = [];
export const hostAes: OperationExecutor[] = [aesOnWebCrypto];
export const hostGcm: OperationExecutor[] = [gcmOnWebCrypto];
export const hostChunks: ChunkExecutor[] = [chunksOnWebCrypto];
