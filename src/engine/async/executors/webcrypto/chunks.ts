// Chunks of AES-GCM on WebCrypto: a call for each, and several under way at once.

import { throwIfAborted } from '../../../../base/signal.js';
import { GCM } from '../../../abi.js';
import { type ChunkBatch, type ChunkCipher, chunkNonce, TAG_BYTES } from '../../../sync/chunks.js';
import { chunksOnThisThread } from '../this-thread/chunks.js';
import type { ChunkExecutor, ChunkRequest } from '../types.js';
import {
  consume,
  hasWebCrypto,
  importKey,
  inItsTurn,
  LEAST_CALL_BYTES,
  outcomeOf,
} from './subtle.js';

/** Each chunk under way has up to two copies in the browser. */
const CHUNKS_AT_ONCE = 8;

function accepts({ cipher, input }: ChunkRequest): boolean {
  const { algorithm } = cipher.scheme;
  const isGcm = !algorithm.plan && algorithm.definition === GCM && cipher.nonce.length === 12;
  return isGcm && input.length >= LEAST_CALL_BYTES && hasWebCrypto();
}

function stridesOf({ cipher, isSealing }: ChunkRequest): [input: number, output: number] {
  const sealed = cipher.chunkLength + TAG_BYTES;
  return isSealing ? [cipher.chunkLength, sealed] : [sealed, cipher.chunkLength];
}

/** A message imports its key once. Nothing can wipe such a key, or read it. */
const keys = /* @__PURE__ */ new WeakMap<ChunkCipher, Promise<CryptoKey | undefined>>();

function keyOf(cipher: ChunkCipher): Promise<CryptoKey | undefined> {
  const key =
    keys.get(cipher) ??
    importKey(cipher.key, 'AES-GCM', 'encrypt', 'decrypt').catch(() => undefined);
  keys.set(cipher, key);
  return key;
}

/** The results of the first few chunks, up to one that WebCrypto does not do. */
async function convertFirst(request: ChunkRequest, check: () => void): Promise<Uint8Array[]> {
  const { cipher, isSealing, first, input } = request;
  const [stride] = stridesOf(request);
  const length = Math.min(Math.ceil(input.length / stride), CHUNKS_AT_ONCE);
  const nonces = Array.from({ length }, (_, i) =>
    chunkNonce(cipher.nonce, cipher.counterEnd, first + i),
  );
  const key = await keyOf(cipher);
  if (!key) return [];

  const convert = (iv: Uint8Array, i: number) =>
    outcomeOf(() => {
      const params = { name: 'AES-GCM', iv: iv as BufferSource };
      const chunk = input.subarray(i * stride, (i + 1) * stride) as BufferSource;
      return crypto.subtle[isSealing ? 'encrypt' : 'decrypt'](params, key, chunk);
    });
  const results = await inItsTurn(() => Promise.all(nonces.map(convert)), check);
  const missing = results.indexOf(undefined);
  if (missing >= 0) for (const result of results.splice(missing)) result?.fill(0);
  return results as Uint8Array[];
}

/** `batch` without its first `count` chunks. */
function after(batch: ChunkBatch, count: number): ChunkBatch {
  const [inputStride, outputStride] = stridesOf(batch);
  const input = batch.input.subarray(count * inputStride);
  const output = batch.output.subarray(count * outputStride);
  return { ...batch, first: batch.first + count, input, output };
}

export const chunksOnWebCrypto: ChunkExecutor = {
  accepts,
  batchBytes: (cipher) => chunksOnThisThread.batchBytes(cipher),
  runApart: (request, check) => (accepts(request) ? convertFirst(request, check) : undefined),
  async run(batch, signal) {
    const [key, nonce] = [batch.cipher.key.slice(), batch.cipher.nonce.slice()];
    let rest = { ...batch, cipher: { ...batch.cipher, key, nonce } } as ChunkBatch;
    keys.set(rest.cipher, keyOf(batch.cipher));
    try {
      while (rest.input.length > 0) {
        const results = await convertFirst(rest, () => throwIfAborted(signal));
        if (results.length === 0) break;
        for (const result of results) {
          consume(result, () => rest.output.set(result));
          rest = after(rest, 1);
        }
      }
      const others = rest.input.length > 0 ? await chunksOnThisThread.run(rest, signal) : 0;
      return rest.first - batch.first + others;
    } finally {
      key.fill(0);
      nonce.fill(0);
    }
  },
};
