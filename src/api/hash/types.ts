// The public shapes of hashes.

import type { Bytes, IHash2 } from '../types.js';

export type { Bytes };

/** A hash or an HMAC of a message that comes in pieces. `digest` ends it and wipes its state. */
export interface Hasher extends IHash2 {
  /** A copy that goes on by itself. */
  clone(): Hasher;
}

export interface Hash {
  /** The digest, at the start of `output` if that is given. */
  (data: Uint8Array, output?: Uint8Array | null): Bytes;
  /** The bytes in a digest. */
  readonly outputLen: number;
  readonly blockLen: number;
  create(): Hasher;
}

export interface Hmac {
  (hash: Hash, key: Uint8Array, data: Uint8Array, output?: Uint8Array | null): Bytes;
  create(hash: Hash, key: Uint8Array): Hasher;
}
