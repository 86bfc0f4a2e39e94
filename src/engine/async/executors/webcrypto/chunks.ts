// Chunks of AES-GCM on WebCrypto: a call for each, and several under way at once.

import { wipe } from '../../../../base/bytes.js';
import { type Signal, throwIfAborted } from '../../../../base/signal.js';
import { type ChunkBatch, type ChunkCipher, numbered, TAG_BYTES } from '../../../chunks.js';
import { inOneTurn } from '../../event-loop.js';
import { chunksInTurns } from '../this-thread.js';
import { consume, importKey, outcomeOf } from './subtle.js';

/** A batch whose result has no place yet. */
type ChunkRequest = Omit<ChunkBatch, 'output'>;

/** Each chunk under way has up to two copies in the browser. */
const CHUNKS_AT_ONCE = 8;

function stridesOf({ cipher, isSealing }: ChunkRequest): [input: number, output: number] {
  const sealed = cipher.chunkLength + TAG_BYTES;
  return isSealing ? [cipher.chunkLength, sealed] : [sealed, cipher.chunkLength];
}

/** A message imports its key once. Nothing can wipe such a key, or read it. */
const keys = /* @__PURE__ */ new WeakMap<ChunkCipher, Promise<CryptoKey | undefined>>();

function keyOf(cipher: ChunkCipher): Promise<CryptoKey | undefined> {
  const key = keys.get(cipher) ?? importKey(cipher.key, 'AES-GCM', 'encrypt', 'decrypt');
  keys.set(cipher, key);
  return key;
}

/**
 * Wiped arrays for nonces, which no call is using. Giving Chromium a new one for each chunk takes a
 * fifth as long as sealing the chunk.
 */
const idleNonces: Uint8Array[] = [];

function nonceFor({ nonce, counterEnd }: ChunkCipher, number: number): Uint8Array {
  const copy = idleNonces.pop() ?? new Uint8Array(nonce.length);
  copy.set(nonce);
  return numbered(copy, counterEnd, number);
}

function releaseNonces(nonces: Uint8Array[]): void {
  wipe(...nonces);
  if (idleNonces.length < CHUNKS_AT_ONCE) idleNonces.push(...nonces);
}

/** The results of the first few chunks, up to one that WebCrypto does not do. */
export async function firstChunksOnWebCrypto(
  request: ChunkRequest,
  check: () => void,
): Promise<Uint8Array[]> {
  const { cipher, isSealing, first, input } = request;
  const [stride] = stridesOf(request);
  const length = Math.min(Math.ceil(input.length / stride), CHUNKS_AT_ONCE);
  const nonces = Array.from({ length }, (_, i) => nonceFor(cipher, first + i));
  const key = await keyOf(cipher);

  const convert = (iv: Uint8Array, i: number) =>
    outcomeOf(() => {
      const params = { name: 'AES-GCM', iv: iv as BufferSource };
      const chunk = input.subarray(i * stride, (i + 1) * stride) as BufferSource;
      return crypto.subtle[isSealing ? 'encrypt' : 'decrypt'](params, key as CryptoKey, chunk);
    });
  const results = await inOneTurn(() => Promise.all(key ? nonces.map(convert) : []), check).finally(
    () => releaseNonces(nonces),
  );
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

export async function chunksOnWebCrypto(batch: ChunkBatch, signal: Signal): Promise<number> {
  const [key, nonce] = [batch.cipher.key.slice(), batch.cipher.nonce.slice()];
  let rest = { ...batch, cipher: { ...batch.cipher, key, nonce } } as ChunkBatch;
  keys.set(rest.cipher, keyOf(batch.cipher));
  try {
    while (rest.input.length > 0) {
      const results = await firstChunksOnWebCrypto(rest, () => throwIfAborted(signal));
      if (results.length === 0) break;
      for (const result of results) {
        consume(result, () => rest.output.set(result));
        rest = after(rest, 1);
      }
    }
    const others = rest.input.length > 0 ? await chunksInTurns(rest, signal) : 0;
    return rest.first - batch.first + others;
  } finally {
    key.fill(0);
    nonce.fill(0);
  }
}
