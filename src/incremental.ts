/** One message of a one-pass cipher, in pieces. @module */

import { checkNoSurplus } from './api/check.js';
import { createDecryptor, createEncryptor } from './api/incremental/message.js';
import type {
  Decryptor,
  Encryptor,
  IncrementalCipher,
  IncrementalOptions,
} from './api/incremental/types.js';
import type { Bytes } from './api/types.js';

export type { Decryptor, Encryptor, IncrementalCipher, IncrementalOptions };

/**
 * Encrypts a message that comes in pieces. Joined, the results are what `cipher` gives at once. It
 * is for formats that others have fixed: for a new design, use `fleetcipher/stream`.
 *
 * @example
 * const e = encryptor(gcm, key, nonce, { aad });
 * for (const piece of pieces) write(e.update(piece));
 * const { ciphertext, tag } = e.final();
 */
export function encryptor(
  cipher: IncrementalCipher & { tagLength: number },
  key: Uint8Array,
  nonce: Uint8Array,
  options?: IncrementalOptions | null,
): Encryptor<{ ciphertext: Bytes; tag: Bytes }>;
export function encryptor(
  cipher: IncrementalCipher,
  key: Uint8Array,
  nonce: Uint8Array | null,
  options?: IncrementalOptions | null,
): Encryptor;
export function encryptor(
  cipher: IncrementalCipher,
  key: Uint8Array,
  nonce: Uint8Array | null,
  options?: IncrementalOptions | null,
  ...surplus: []
): Encryptor {
  checkNoSurplus(surplus, 'encryptor(cipher, key, nonce, options)');
  return createEncryptor(cipher, key, nonce, options);
}

/**
 * Decrypts a message that comes in pieces. What `update` gives may have been forged, so act on none
 * of it until `final` has returned.
 *
 * @example
 * const d = unverifiedDecryptor(gcm, key, nonce, { aad });
 * for (const piece of pieces) writeToTemporaryFile(d.update(piece));
 * d.final(tag);
 */
export function unverifiedDecryptor(
  cipher: IncrementalCipher,
  key: Uint8Array,
  nonce: Uint8Array | null,
  options?: IncrementalOptions | null,
  ...surplus: []
): Decryptor {
  checkNoSurplus(surplus, 'unverifiedDecryptor(cipher, key, nonce, options)');
  return createDecryptor(cipher, key, nonce, options);
}
