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

export interface Blake2bOptions {
  /** 1 to 64 bytes. With a key the digest is a MAC. */
  key?: Uint8Array | null;
  /** The bytes in the digest, from 1 to 64, the default. Each length gives an unrelated digest. */
  dkLen?: number | null;
  /** 16 bytes. */
  salt?: Uint8Array | null;
  /** 16 bytes, which set one use of the hash apart from others. */
  personalization?: Uint8Array | null;
}

export interface Blake2b {
  (data: Uint8Array, options?: Blake2bOptions | null): Bytes;
  /** The bytes in a digest when there is no `dkLen`. */
  readonly outputLen: number;
  readonly blockLen: number;
  create(options?: Blake2bOptions | null): Hasher;
}

/** A hash as the argument of another function. There `blake2b` is BLAKE2b-512 without a key. */
export type AnyHash = Hash | Blake2b;

export interface Hmac {
  (hash: AnyHash, key: Uint8Array, data: Uint8Array, output?: Uint8Array | null): Bytes;
  create(hash: AnyHash, key: Uint8Array): Hasher;
}
