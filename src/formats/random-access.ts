// Authenticated reads of any range of a Cobblestone file.

import { checkBytes, checkInteger, checkNoSurplus } from '../api/check.js';
import type { Bytes } from '../api/types.js';
import { EMPTY } from '../base/bytes.js';
import { codedError, destroyed, wrongType, wrongValue } from '../base/errors.js';
import { convert } from './batch.js';
import { HEADER_BYTES, type MessageKeys } from './cobblestone.js';
import { fill } from './io.js';
import { checkBatch, outputLength, type Payload, TAG_BYTES } from './payload.js';

/** The most chunks that one request to the source covers: 4 MiB. */
const REQUEST_CHUNKS = 256;
/** What `stream` reads at a time: a whole number of chunks. */
const PIECE_BYTES = 2 ** 18;

/** Ciphertext that can be read at any offset. */
export interface RangeSource {
  readonly size: number;
  /** Gives the bytes from `offset`: at least one, and at most `length`. */
  read(offset: number, length: number): Uint8Array | Promise<Uint8Array>;
}

/** The plaintext of an encrypted file. */
export interface EncryptedFile {
  /** The length of the plaintext, which has been authenticated. */
  readonly size: number;
  /** The id of the ring's key that the file is under. A bare key has none. */
  readonly keyId: number | undefined;
  /** Gives `length` authenticated bytes from `offset`, or fewer if the plaintext ends first. */
  read(offset: number, length: number): Promise<Bytes>;
  /** The authenticated bytes from `start` up to but not including `end`, read as they are asked for. */
  stream(start?: number | null, end?: number | null): ReadableStream<Bytes>;
  /** Wipes the key. Later reads reject with `ERR_DESTROYED`. */
  destroy(): void;
}

export function checkSource(source: unknown): RangeSource {
  const candidate = source as (RangeSource & Blob) | null | undefined;
  const isBlob = typeof candidate?.arrayBuffer === 'function';
  if (!candidate || (!isBlob && typeof candidate.read !== 'function')) {
    throw wrongType('source', 'a Blob or { size, read(offset, length) }', source);
  }
  const size = checkInteger(candidate.size, 'source.size');
  const read: RangeSource['read'] = isBlob
    ? async (at, length) => new Uint8Array(await candidate.slice(at, at + length).arrayBuffer())
    : (at, length) => candidate.read(at, length);
  return { size, read };
}

/** A private copy of a range that lies within the source. */
async function readRange(source: RangeSource, offset: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  const count = await fill(async (into) => {
    const at = offset + length - into.length;
    const part = checkBytes(await source.read(at, into.length), 'source.read()');
    if (part.length > into.length) {
      throw wrongValue('source.read()', `at most ${into.length} bytes`, part.length);
    }
    into.set(part);
    return part.length;
  }, bytes);
  if (count < length) {
    const message = `the source is truncated: it has nothing at offset ${offset + count}`;
    throw codedError('ERR_TRUNCATED', message);
  }
  return bytes;
}

export async function openRanges(keys: MessageKeys, source: RangeSource): Promise<EncryptedFile> {
  try {
    const header = await readRange(source, 0, Math.min(HEADER_BYTES, source.size));
    const { keyId, payload } = keys.open(header);
    const file = new RangeReader(payload, source);
    const size = await file.authenticateSize();
    return {
      size,
      keyId,
      async read(offset, length, ...surplus: []) {
        checkNoSurplus(surplus, 'read(offset, length)');
        const start = Math.min(checkInteger(offset, 'offset'), size);
        return file.read(start, Math.min(checkInteger(length, 'length'), size - start));
      },
      stream(start, end, ...surplus: []) {
        checkNoSurplus(surplus, 'stream(start, end)');
        const from = checkInteger(start ?? 0, 'start');
        const to = end == null ? size : checkInteger(end, 'end', from);
        return file.stream(Math.min(from, size), Math.min(to, size));
      },
      destroy() {
        file.isDestroyed = true;
        keys.wipe();
      },
    };
  } catch (error) {
    keys.wipe();
    throw error;
  }
}

class RangeReader {
  readonly #payload: Payload;
  readonly #source: RangeSource;
  readonly #chunkLength: number;
  readonly #sealedLength: number;
  /** The number of the final chunk, if the source's size is honest. */
  readonly #final: number;
  isDestroyed = false;

  constructor(payload: Payload, source: RangeSource) {
    this.#payload = payload;
    this.#source = source;
    this.#chunkLength = payload.cipher.chunkLength;
    this.#sealedLength = this.#chunkLength + TAG_BYTES;
    this.#final = Math.floor((source.size - payload.start) / this.#sealedLength);
  }

  async authenticateSize(): Promise<number> {
    const plaintext = await this.#open(this.#final, 1);
    plaintext.fill(0);
    return this.#final * this.#chunkLength + plaintext.length;
  }

  /** The range lies within the plaintext. */
  async read(offset: number, length: number): Promise<Bytes> {
    this.#checkKey();
    const result = new Uint8Array(length);
    const last = Math.floor((offset + length - 1) / this.#chunkLength);
    for (let done = 0; done < length; ) {
      const first = Math.floor((offset + done) / this.#chunkLength);
      // The final chunk is a batch of its own.
      const count = Math.min(last + 1 - first, this.#final - first || 1, REQUEST_CHUNKS);
      const plaintext = await this.#open(first, count).catch((error) => {
        result.fill(0, 0, done);
        throw error;
      });
      const skip = (offset + done) % this.#chunkLength;
      const wanted = plaintext.subarray(skip, skip + length - done);
      result.set(wanted, done);
      done += wanted.length;
      plaintext.fill(0);
    }
    return result;
  }

  /** The range lies within the plaintext. */
  stream(start: number, end: number): ReadableStream<Bytes> {
    this.#checkKey();
    if (!globalThis.ReadableStream) {
      const message = 'this host has no ReadableStream: add a polyfill for it, or use read';
      throw codedError('ERR_ENGINE_UNAVAILABLE', message);
    }
    let at = start;
    const pull = async (controller: ReadableStreamDefaultController<Bytes>): Promise<void> => {
      // Pieces end where chunks do, so no chunk is opened twice.
      const length = Math.min(PIECE_BYTES - (at % PIECE_BYTES), end - at);
      if (length > 0) controller.enqueue(await this.read(at, length));
      at += length;
      if (at === end) controller.close();
    };
    return new ReadableStream({ pull }, { highWaterMark: 0 });
  }

  async #open(first: number, count: number): Promise<Uint8Array> {
    const offset = this.#payload.start + first * this.#sealedLength;
    const length = Math.min(count * this.#sealedLength, this.#source.size - offset);
    const input = await readRange(this.#source, offset, length);
    this.#checkKey();
    const batch = checkBatch({
      kind: 'batch',
      payload: this.#payload,
      isSealing: false,
      isFinal: first === this.#final,
      first,
      head: EMPTY,
      body: input,
    });
    const { bytes, fault } = await convert(batch, input, new Uint8Array(outputLength(batch)));
    if (!fault) return bytes;
    bytes.fill(0);
    throw fault;
  }

  /** A wiped key is all zeros, and anyone could seal chunks under that. */
  #checkKey(): void {
    if (this.isDestroyed) throw destroyed('the encrypted file');
  }
}
