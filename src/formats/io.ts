// How files and pipes give their bytes to a format, and take its result.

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
