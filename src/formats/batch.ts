// Sealing or opening one batch, at once or through the scheduler, and saying why it did not open.

import type { CodedError } from '../base/errors.js';
import type { Signal } from '../base/signal.js';
import { performChunksAsync } from '../engine/async/chunks.js';
import { type ChunkBatch, performChunks } from '../engine/sync/chunks.js';
import {
  type Batch,
  badChunk,
  chunkCount,
  cipherFor,
  finalChunkMissing,
  TAG_BYTES,
} from './payload.js';

/** The bytes that may be released, and the fault in the chunk after them, if there is one. */
export interface Outcome {
  readonly bytes: Uint8Array;
  readonly fault?: CodedError;
}

/** `input` is the batch's head and body as one array, and `output` has the result's length. */
export function convertSync(batch: Batch, input: Uint8Array, output: Uint8Array): Outcome {
  return outcome(batch, input, output, performChunks(request(batch, input, output)));
}

/** As `convertSync`. Nobody else may be able to change `input` meanwhile. */
export async function convert(
  batch: Batch,
  input: Uint8Array,
  output: Uint8Array,
  signal?: Signal,
): Promise<Outcome> {
  const good = await performChunksAsync(request(batch, input, output), signal);
  return outcome(batch, input, output, good);
}

function request(batch: Batch, input: Uint8Array, output: Uint8Array): ChunkBatch {
  const { payload, isFinal, isSealing, first } = batch;
  return { cipher: cipherFor(payload, isFinal), isSealing, first, input, output };
}

function outcome(batch: Batch, input: Uint8Array, output: Uint8Array, good: number): Outcome {
  if (good === chunkCount(batch)) return { bytes: output };
  const { chunkLength } = batch.payload.cipher;
  const size = chunkLength + TAG_BYTES;
  const chunk = input.subarray(good * size, (good + 1) * size);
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
