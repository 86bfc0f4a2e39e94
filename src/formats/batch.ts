// Sealing or opening one batch, at once or without blocking, and saying why it did not open.

import { EMPTY } from '../base/bytes.js';
import type { CodedError } from '../base/errors.js';
import type { Signal } from '../base/signal.js';
import { performChunksApart, performChunksAsync } from '../engine/async/chunks.js';
import { type ChunkBatch, performChunks } from '../engine/chunks.js';
import {
  type Batch,
  badChunk,
  chunkCount,
  cipherFor,
  finalChunkMissing,
  outputLength,
  split,
  TAG_BYTES,
} from './payload.js';

/** The bytes that may be released, and the fault in the chunk after them, if there is one. */
export interface Outcome {
  readonly bytes: Uint8Array;
  readonly fault?: CodedError;
}

/** `output` has the result's length. It reads the head and the body where they lie. */
export function convertSync(batch: Batch, output: Uint8Array): Outcome {
  const { head, body } = batch;
  const [first, others] = head.length > 0 ? split(batch, 1) : [batch];
  const length = outputLength(first);
  const input = head.length > 0 ? head : body;
  let good = performChunks(request(first, input, output.subarray(0, length)));
  if (others && good === 1) good += performChunks(request(others, body, output.subarray(length)));
  return outcome(batch, output, good);
}

/** `input` is the head and the body as one array, which nobody else can change meanwhile. */
export async function convert(
  batch: Batch,
  input: Uint8Array,
  output: Uint8Array,
  signal?: Signal,
): Promise<Outcome> {
  const good = await performChunksAsync(request(batch, input, output), signal);
  return outcome({ ...batch, head: EMPTY, body: input }, output, good);
}

/** As `performChunksApart`, for a head or else a body, which it reads where it lies. */
export function convertApart(batch: Batch, check: () => void): Promise<Uint8Array[]> | undefined {
  const { head, body } = batch;
  return performChunksApart(request(batch, head.length > 0 ? head : body, EMPTY), check);
}

function request(batch: Batch, input: Uint8Array, output: Uint8Array): ChunkBatch {
  const { payload, isFinal, isSealing, first } = batch;
  return { cipher: cipherFor(payload, isFinal), isSealing, first, input, output };
}

function outcome(batch: Batch, output: Uint8Array, good: number): Outcome {
  if (good === chunkCount(batch)) return { bytes: output };
  const { chunkLength } = batch.payload.cipher;
  const size = chunkLength + TAG_BYTES;
  const at = good * size - batch.head.length;
  const chunk = at < 0 ? batch.head : batch.body.subarray(at, at + size);
  return {
    bytes: output.subarray(0, good * chunkLength),
    fault: diagnose(batch, batch.first + good, chunk),
  };
}

/** Says as much as the format can about a chunk that did not open. */
function diagnose(batch: Batch, number: number, chunk: Uint8Array): CodedError {
  const { payload, isFinal } = batch;
  const endFault = isFinal && payload.endFault?.();
  if (endFault) return endFault;

  // A full chunk that opens with the other flag is intact, and it is the file's end that moved.
  const { chunkLength } = payload.cipher;
  if (payload.finalCipher && chunk.length === chunkLength + TAG_BYTES) {
    const scratch = new Uint8Array(chunkLength);
    const other = { ...batch, isFinal: !isFinal, first: number };
    const good = performChunks(request(other, chunk, scratch));
    scratch.fill(0);
    if (good && isFinal) return finalChunkMissing();
    if (good) return badChunk(payload, number, 'it is the final chunk, but data follows it');
  }
  const cause = isFinal ? 'damaged, truncated or has data appended' : 'damaged or out of place';
  return badChunk(payload, number, `it is ${cause}`);
}
