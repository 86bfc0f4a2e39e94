/** Messages of any size under a passphrase, as age v1 (c2sp.org/age). @module */

import { checkOptions } from './api/check.js';
import type { Bytes } from './api/types.js';
import { ageDecryption, ageEncryption, givenPassphrase } from './formats/age/file.js';
import { webStream } from './formats/web-stream.js';

export interface AgeEncryptOptions {
  /** scrypt's cost is 2 to this power, in KiB of memory and in time. From 1 to 20; default 18. */
  workFactor?: number | null;
  /** Whether to write ASCII text. */
  armor?: boolean | null;
}

export interface AgeDecryptOptions {
  /** A file that asks for more is refused before any work. Default 20; none over 21 opens. */
  maxWorkFactor?: number | null;
}

/**
 * Encrypts one file, which `age --decrypt` can open.
 *
 * @example
 * const ciphertext = file.stream().pipeThrough(ageEncryptStream(passphrase));
 */
export function ageEncryptStream(
  passphrase: string | Uint8Array,
  options?: AgeEncryptOptions | null,
): TransformStream<Uint8Array, Bytes> {
  const { workFactor, armor } = checkOptions(options, ['workFactor', 'armor']);
  return webStream(ageEncryption(givenPassphrase(passphrase), workFactor, armor));
}

/**
 * Decrypts one file, binary or armored. Every chunk that comes out is authentic, but the file is
 * known to be whole only when the stream closes without an error.
 *
 * @example
 * const plaintext = file.stream().pipeThrough(ageDecryptStream(passphrase));
 */
export function ageDecryptStream(
  passphrase: string | Uint8Array,
  options?: AgeDecryptOptions | null,
): TransformStream<Uint8Array, Bytes> {
  const { maxWorkFactor } = checkOptions(options, ['maxWorkFactor']);
  return webStream(ageDecryption(givenPassphrase(passphrase), maxWorkFactor));
}
