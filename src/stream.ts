/** Messages of any size under a key, as Cobblestone (c2sp.org/chunked-encryption). @module */

import { checkOptions } from './api/check.js';
import type { Bytes } from './api/types.js';
import {
  cobblestoneDecryption,
  cobblestoneEncryption,
  MessageKeys,
} from './formats/cobblestone.js';
import {
  checkSource,
  type EncryptedFile,
  openRanges,
  type RangeSource,
} from './formats/random-access.js';
import { webStream } from './formats/web-stream.js';

export type { EncryptedFile, RangeSource };

export interface StreamOptions {
  /** What the message is for, such as its name. It is not stored, and decryption needs it too. */
  context?: string | Uint8Array | null;
}

function contextOf(options: StreamOptions | null | undefined): unknown {
  return checkOptions(options, ['context']).context;
}

/**
 * Encrypts one message. A 16-byte key gives Cobblestone-128, and a 32-byte key Cobblestone-256.
 * The key must be random: for a passphrase, use `fleetcipher/age`.
 *
 * @example
 * const ciphertext = file.stream().pipeThrough(encryptStream(key));
 */
export function encryptStream(
  key: Uint8Array,
  options?: StreamOptions | null,
): TransformStream<Uint8Array, Bytes> {
  return webStream(cobblestoneEncryption(key, contextOf(options)));
}

/**
 * Decrypts one message. Every chunk that comes out is authentic, but the message is known to be
 * whole only when the stream closes without an error.
 *
 * @example
 * const plaintext = response.body.pipeThrough(decryptStream(key));
 */
export function decryptStream(
  key: Uint8Array,
  options?: StreamOptions | null,
): TransformStream<Uint8Array, Bytes> {
  return webStream(cobblestoneDecryption(key, contextOf(options)));
}

/**
 * Checks the key and the final chunk of a message, and then reads any range of its plaintext.
 *
 * @example
 * const file = await openEncrypted(key, blob);
 * const tail = await file.read(file.size - 100, 100);
 */
export async function openEncrypted(
  key: Uint8Array,
  source: Blob | RangeSource,
  options?: StreamOptions | null,
): Promise<EncryptedFile> {
  const ranges = checkSource(source);
  return openRanges(new MessageKeys(key, contextOf(options)), ranges);
}
