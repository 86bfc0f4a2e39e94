// Chunks of AES-GCM on WebCrypto: a call for each, and several under way at once.

import { type Signal, throwIfAborted } from '../../../../base/signal.js';
import { GCM } from '../../../abi.js';
import { type ChunkBatch, type ChunkCipher, chunkNonce } from '../../../sync/chunks.js';
import { chunksOnThisThread } from '../this-thread/chunks.js';
import type { ChunkExecutor } from '../types.js';
import { attempt, consume, hasWebCrypto, importKey, LEAST_BYTES } from './subtle.js';

const TAG_BYTES = 16;
/** Each chunk under way has up to two copies in the browser. */
const CHUNKS_AT_ONCE = 16;

function isGcm({ scheme: { algorithm }, nonce }: ChunkCipher): boolean {
  return !algorithm.plan && algorithm.definition === GCM && nonce.length === 12;
}

function stridesOf({ cipher, isSealing }: ChunkBatch): [input: number, output: number] {
  const sealed = cipher.chunkLength + TAG_BYTES;
  return isSealing ? [cipher.chunkLength, sealed] : [sealed, cipher.chunkLength];
}

/** Gives how many of the `count` chunks WebCrypto has done before the first that it has not. */
async function convertChunks(batch: ChunkBatch, count: number, signal: Signal): Promise<number> {
  const { cipher, isSealing, first, input, output } = batch;
  const [inputStride, outputStride] = stridesOf(batch);
  const method = isSealing ? 'encrypt' : 'decrypt';
  const key = await importKey(cipher.key, 'AES-GCM', method).catch(() => undefined);
  if (!key) return 0;

  const convert = (index: number) =>
    attempt(() => {
      const iv = chunkNonce(cipher.nonce, cipher.counterEnd, first + index) as BufferSource;
      const chunk = input.subarray(index * inputStride, (index + 1) * inputStride);
      return crypto.subtle[method]({ name: 'AES-GCM', iv }, key, chunk as BufferSource);
    });

  let done = 0;
  for (let start = 0; done === start && start < count; start += CHUNKS_AT_ONCE) {
    const length = Math.min(CHUNKS_AT_ONCE, count - start);
    const results = await Promise.all(Array.from({ length }, (_, i) => convert(start + i)));
    for (const [i, result] of results.entries()) {
      if (!result) continue;
      consume(result, () => {
        if (done === start + i) output.set(result, done++ * outputStride);
      });
    }
    throwIfAborted(signal);
  }
  return done;
}

export const chunksOnWebCrypto: ChunkExecutor = {
  accepts: ({ cipher, input }) => input.length >= LEAST_BYTES && isGcm(cipher) && hasWebCrypto(),
  batchBytes: (cipher) => chunksOnThisThread.batchBytes(cipher),
  async run(given, signal) {
    const [key, nonce] = [given.cipher.key.slice(), given.cipher.nonce.slice()];
    const batch = { ...given, cipher: { ...given.cipher, key, nonce } };
    const [inputStride, outputStride] = stridesOf(batch);
    const count = Math.ceil(batch.input.length / inputStride);
    try {
      const done = await convertChunks(batch, count, signal);
      if (done === count) return done;
      const input = batch.input.subarray(done * inputStride);
      const output = batch.output.subarray(done * outputStride);
      const rest = { ...batch, first: batch.first + done, input, output };
      return done + (await chunksOnThisThread.run(rest, signal));
    } finally {
      key.fill(0);
      nonce.fill(0);
    }
  },
};
