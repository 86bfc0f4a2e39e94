// How bytes enter and leave a format. Web streams, files and pipes all adapt to these types.

import { checkBytes } from '../api/check.js';
import { EMPTY, isIntact } from '../base/bytes.js';
import { bufferDetached } from '../base/errors.js';

/** Fills the start of `into`, which is not empty, and gives the count. Only the end gives 0. */
export type Source = (into: Uint8Array) => Promise<number>;

/** Takes all of `bytes`, which the caller reuses once the promise settles. */
export type Sink = (bytes: Uint8Array) => Promise<void>;

/** Encrypts or decrypts one message, and wipes its secrets afterwards. */
export type Conversion = (source: Source, sink: Sink, signal?: AbortSignal) => Promise<void>;

/** How far through its input an operation is. */
export interface Progress {
  /** The bytes read so far. */
  bytes: number;
  /** The size of the input, unless it is a pipe or a device. */
  total: number | undefined;
}

/** Reads until `into` is full or the source ends, and gives the count. */
export async function fill(source: Source, into: Uint8Array): Promise<number> {
  let filled = 0;
  while (filled < into.length) {
    const count = await source(into.subarray(filled));
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

/** The bytes of successive pieces. `next` is called once the last piece is no longer needed. */
export function fromPieces(next: () => Promise<Uint8Array | undefined>): Source {
  let piece: Uint8Array | undefined = EMPTY;
  let length = 0;
  let at = 0;
  return async (into) => {
    while (piece && at === length) {
      piece = await next();
      length = piece ? checkBytes(piece, 'chunk').length : 0;
      at = 0;
    }
    if (!piece) return 0;
    if (!isIntact(piece, length)) throw bufferDetached('chunk');
    const count = Math.min(into.length, length - at);
    into.set(piece.subarray(at, at + count));
    at += count;
    return count;
  };
}

/** A source whose next bytes can be looked at before they are taken. */
export class Lookahead {
  readonly #source: Source;
  readonly #buffer: Uint8Array;
  #hasEnded = false;
  /** What has been read and not yet taken. */
  bytes: Uint8Array = EMPTY;

  constructor(source: Source, capacity: number) {
    this.#source = source;
    this.#buffer = new Uint8Array(capacity);
  }

  /** Reads until `length` bytes are in view. Gives false if the source ends first. */
  async ensure(length: number): Promise<boolean> {
    while (this.bytes.length < length && !this.#hasEnded) {
      const held = this.bytes.length;
      this.#buffer.set(this.bytes);
      const count = await this.#source(this.#buffer.subarray(held));
      this.#hasEnded = count === 0;
      this.bytes = this.#buffer.subarray(0, held + count);
    }
    return this.bytes.length >= length;
  }

  skip(count: number): void {
    this.bytes = this.bytes.subarray(count);
  }

  readonly read: Source = async (into) => {
    if (this.bytes.length === 0) return this.#hasEnded ? 0 : this.#source(into);
    const count = Math.min(into.length, this.bytes.length);
    into.set(this.bytes.subarray(0, count));
    this.skip(count);
    return count;
  };
}
