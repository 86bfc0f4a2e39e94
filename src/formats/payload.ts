// The chunks that follow a header. Both formats seal chunks of one size under a counter in the
// nonce. They differ in how the final chunk is known, which is what defeats truncation:
//
// - Cobblestone's is short, and so is empty if the data ends on a boundary.
// - age's has a flag in its nonce. It may be full, and is empty only if it is the only one.

import { type CodedError, codedError } from '../base/errors.js';
import { type ChunkCipher, TAG_BYTES } from '../engine/chunks.js';

export { TAG_BYTES };

export interface Payload {
  readonly cipher: ChunkCipher;
  /** The cipher for the final chunk, in a format that flags it. */
  readonly finalCipher?: ChunkCipher;
  /** The offset of the first chunk in the file. */
  readonly start: number;
  readonly maxChunks: number;
  /** Why the final chunk does not open, if something outside the chunks shows that. */
  endFault?(): CodedError | undefined;
}

/** Consecutive chunks to seal or open: whole ones, none of them final, or the final one alone. */
export interface Batch {
  readonly kind: 'batch';
  readonly payload: Payload;
  readonly isSealing: boolean;
  readonly isFinal: boolean;
  /** The number of the first chunk. */
  readonly first: number;
  /** The first chunk, if it was put together from several pieces of input, and else empty. */
  readonly head: Uint8Array;
  /** The other chunks. */
  readonly body: Uint8Array;
}

/** The length of a whole chunk before it is sealed or opened. */
export function inputChunkLength({ cipher }: Payload, isSealing: boolean): number {
  return cipher.chunkLength + (isSealing ? 0 : TAG_BYTES);
}

export function inputLength({ head, body }: Batch): number {
  return head.length + body.length;
}

export function chunkCount(batch: Batch): number {
  return batch.isFinal ? 1 : inputLength(batch) / inputChunkLength(batch.payload, batch.isSealing);
}

export function outputLength(batch: Batch): number {
  return inputLength(batch) + chunkCount(batch) * (batch.isSealing ? TAG_BYTES : -TAG_BYTES);
}

export function cipherFor({ cipher, finalCipher }: Payload, isFinal: boolean): ChunkCipher {
  return (isFinal && finalCipher) || cipher;
}

/** The first `count` chunks of a batch, and the others if there are any. */
export function split(batch: Batch, count: number): [Batch, Batch?] {
  if (count >= chunkCount(batch)) return [batch];
  const { payload, isSealing, first, head, body } = batch;
  const cut = count * inputChunkLength(payload, isSealing) - head.length;
  return [
    { ...batch, body: body.subarray(0, cut) },
    { ...batch, first: first + count, head: head.subarray(0, 0), body: body.subarray(cut) },
  ];
}

export function finalChunkMissing(): CodedError {
  return codedError('ERR_TRUNCATED', 'the final chunk is missing: the input is truncated');
}

export function badChunk({ cipher, start }: Payload, number: number, cause: string): CodedError {
  const offset = start + number * (cipher.chunkLength + TAG_BYTES);
  return codedError('ERR_AUTHENTICATION', `the chunk at offset ${offset} is bad: ${cause}`);
}

/** Refuses a batch that the format forbids whatever its bytes are. */
export function checkBatch(batch: Batch): Batch {
  const { payload, first } = batch;
  if (first + chunkCount(batch) > payload.maxChunks) {
    throw codedError('ERR_LIMIT', `a message has at most ${payload.maxChunks} chunks`);
  }
  const length = outputLength(batch);
  if (length < 0) throw payload.endFault?.() ?? finalChunkMissing();
  if (length === 0 && first > 0 && payload.finalCipher) {
    const cause = 'only an empty file may end in an empty chunk';
    throw payload.endFault?.() ?? badChunk(payload, first, cause);
  }
  return batch;
}
