// The public shapes of key derivation.

import type { AsyncOptions } from '../types.js';

/** A string stands for its UTF-8 bytes, with no normalisation. */
export type KdfInput = Uint8Array | string;

export interface KdfOptions extends AsyncOptions {
  /** The bytes of key to derive. By default 32. */
  dkLen?: number | null;
  /** Taken for @noble/hashes' sake. Work on this thread pauses about every millisecond, whatever it is. */
  asyncTick?: number | null;
}

export interface Pbkdf2Options extends KdfOptions {
  /** The number of iterations. */
  c: number;
}

export interface MemoryHardOptions extends KdfOptions {
  /** The most bytes of memory that the costs may ask for. By default about 1 GiB. */
  maxmem?: number | null;
  /** Told the fraction that is done, as it grows, and last of all 1. */
  onProgress?: ((fraction: number) => void) | null;
}

export interface ScryptOptions extends MemoryHardOptions {
  /** The cost in time and memory, a power of 2. */
  N: number;
  /** The block size, usually 8. */
  r: number;
  /** The number of independent runs, usually 1. */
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
