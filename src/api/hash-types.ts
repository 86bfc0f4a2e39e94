// The public shapes of hashes and of key derivation.

import type { AsyncOptions, Bytes, IHash2 } from './types.js';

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

/** A string stands for its UTF-8 bytes, with no normalisation. */
export type KdfInput = Uint8Array | string;

export interface KdfOptions extends AsyncOptions {
  /** The bytes of key to derive. By default 32. */
  dkLen?: number | null;
  /** The milliseconds of work between pauses, where an async call works in slices. By default 10. */
  asyncTick?: number | null;
}

export interface Pbkdf2Options extends KdfOptions {
  /** The number of iterations. */
  c: number;
}

export interface MemoryHardOptions extends KdfOptions {
  /** The most bytes of memory that the costs may ask for. By default about 1 GiB. */
  maxmem?: number | null;
  /** Told the fraction that is done. The addon and WebAssembly report only the end, 1. */
  onProgress?: ((fraction: number) => void) | null;
}

export interface ScryptOptions extends MemoryHardOptions {
  /** The cost in time and memory, a power of 2. */
  N: number;
  /** The block size, usually 8. */
  r: number;
  /** The number of passes, usually 1. */
  p: number;
}

export interface Argon2Options extends MemoryHardOptions {
  /** The number of passes. By default 3. */
  t?: number | null;
  /** The memory in KiB. By default 1 GiB. */
  m?: number | null;
  /** The number of lanes. By default 1. */
  p?: number | null;
  /** `0x13`, the default, or `0x10`. */
  version?: number | null;
  /** The secret value of RFC 9106. */
  key?: KdfInput | null;
  /** The associated data of RFC 9106. */
  personalization?: KdfInput | null;
}
