// The chunks that follow a header. Both formats seal chunks of one size under a counter in the
// nonce. They differ in how the final chunk is known, which is what defeats truncation:
//
// - Cobblestone's is short, and so is empty if the data ends on a boundary.
// - age's has a flag in its nonce. It may be full, and is empty only if it is the only one.

import { type CodedError, codedError } from '../base/errors.js';
import { performChunksAsync } from '../engine/async/chunks.js';
import type { ChunkCipher } from '../engine/sync/chunks.js';

export const TAG_BYTES = 16;

export interface Payload {
  readonly cipher: ChunkCipher;
  /** The cipher for the final chunk, in a format that flags it. */
  readonly finalCipher?: ChunkCipher;
  /** The offset of the first chunk in the file. */
  readonly start: number;
  readonly maxChunks: number;
}

/** Consecutive chunks: either whole ones, none of them final, or the final one alone. */
export interface Batch {
  /** The number of the first. */
  readonly first: number;
  readonly isFinal: boolean;
  readonly input: Uint8Array;
  /** Room for the result, apart from the input. */
  readonly output: Uint8Array;
}

/** The bytes that may be released, and the fault in the chunk after them, if there is one. */
export interface Outcome {
  readonly bytes: Uint8Array;
  readonly fault?: CodedError;
}

export function finalChunkMissing(): CodedError {
  return codedError('ERR_TRUNCATED', 'the final chunk is missing: the input is truncated');
}

function badChunk({ cipher, start }: Payload, number: number, cause: string): CodedError {
  const offset = start + number * (cipher.chunkLength + TAG_BYTES);
  return codedError('ERR_AUTHENTICATION', `the chunk at offset ${offset} is bad: ${cause}`);
}

/** How many chunks of `size` bytes the batch has, if the counter can number them all. */
function countChunks({ maxChunks }: Payload, batch: Batch, size: number): number {
  const count = batch.isFinal ? 1 : batch.input.length / size;
  if (batch.first + count > maxChunks) {
    throw codedError('ERR_LIMIT', `a message has at most ${maxChunks} chunks`);
  }
  return count;
}

function cipherFor({ cipher, finalCipher }: Payload, isFinal: boolean): ChunkCipher {
  return (isFinal && finalCipher) || cipher;
}

function openChunks(
  cipher: ChunkCipher,
  first: number,
  input: Uint8Array,
  output: Uint8Array,
): Promise<number> {
  return performChunksAsync({ cipher, isSealing: false, first, input, output });
}

export async function sealBatch(payload: Payload, batch: Batch): Promise<Outcome> {
  const { first, isFinal, input, output } = batch;
  const count = countChunks(payload, batch, payload.cipher.chunkLength);
  const bytes = output.subarray(0, input.length + count * TAG_BYTES);
  const cipher = cipherFor(payload, isFinal);
  await performChunksAsync({ cipher, isSealing: true, first, input, output: bytes });
  return { bytes };
}

export async function openBatch(payload: Payload, batch: Batch): Promise<Outcome> {
  const { first, isFinal, input, output } = batch;
  const { chunkLength } = payload.cipher;
  const count = countChunks(payload, batch, chunkLength + TAG_BYTES);
  const upTo = (good: number): Uint8Array => output.subarray(0, good * chunkLength);

  if (input.length < TAG_BYTES) return { bytes: upTo(0), fault: finalChunkMissing() };
  if (payload.finalCipher && first > 0 && input.length === TAG_BYTES) {
    const cause = 'only an empty file may end in an empty chunk';
    return { bytes: upTo(0), fault: badChunk(payload, first, cause) };
  }
  const bytes = output.subarray(0, input.length - count * TAG_BYTES);
  const good = await openChunks(cipherFor(payload, isFinal), first, input, bytes);
  return good === count
    ? { bytes }
    : { bytes: upTo(good), fault: await diagnose(payload, batch, good) };
}

/** Says as much as the format can about the chunk at `index` in the batch, which did not open. */
async function diagnose(payload: Payload, batch: Batch, index: number): Promise<CodedError> {
  const { chunkLength } = payload.cipher;
  const size = chunkLength + TAG_BYTES;
  const chunk = batch.input.subarray(index * size, (index + 1) * size);
  const number = batch.first + index;

  // A full chunk that opens with the other flag is intact, and it is the file's end that moved.
  if (payload.finalCipher && chunk.length === size) {
    const scratch = new Uint8Array(chunkLength);
    const good = await openChunks(cipherFor(payload, !batch.isFinal), number, chunk, scratch);
    scratch.fill(0);
    if (good && batch.isFinal) return finalChunkMissing();
    if (good) return badChunk(payload, number, 'it is the final chunk, but data follows it');
  }
  const cause = batch.isFinal
    ? 'damaged, truncated or has data appended'
    : 'damaged or out of place';
  return badChunk(payload, number, `it is ${cause}`);
}
