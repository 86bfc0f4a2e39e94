/** Messages of any size under a key, as Cobblestone (c2sp.org/chunked-encryption). @module */

import { checkNoSurplusButIndex } from './api/check.js';
import type { Bytes } from './api/types.js';
import {
  cobblestoneReader,
  cobblestoneSize,
  cobblestoneWriter,
  MessageKeys,
} from './formats/cobblestone.js';
import { type Converter, convertAll, converter } from './formats/drivers/sync.js';
import { webStream } from './formats/drivers/web-stream.js';
import { contextOf, type StreamOptions } from './formats/options.js';
import {
  checkSource,
  type EncryptedFile,
  openRanges,
  type RangeSource,
} from './formats/random-access.js';
import type { Keyring } from './keyring.js';

export type { Converter, EncryptedFile, RangeSource, StreamOptions };

/**
 * Encrypts one message. A random key of 16 bytes gives Cobblestone-128, and of 32 Cobblestone-256.
 * A keyring gives its current key. For a passphrase, use `fleetcipher/age`.
 *
 * @example
 * const ciphertext = file.stream().pipeThrough(encryptStream(key));
 */
export function encryptStream(
  key: Uint8Array | Keyring,
  options?: StreamOptions | null,
  ...surplus: []
): TransformStream<Uint8Array, Bytes> {
  const context = contextOf(options, surplus, 'encryptStream(key, { context })');
  return webStream(cobblestoneWriter(key, context), 'encryptBytes or createEncryptor');
}

/**
 * Decrypts one message, under a key or any key of a ring. Every chunk that comes out is authentic,
 * but the message is known to be whole only when the stream closes without an error.
 *
 * @example
 * const plaintext = response.body.pipeThrough(decryptStream(key));
 */
export function decryptStream(
  key: Uint8Array | Keyring,
  options?: StreamOptions | null,
  ...surplus: []
): TransformStream<Uint8Array, Bytes> {
  const context = contextOf(options, surplus, 'decryptStream(key, { context })');
  return webStream(cobblestoneReader(key, context), 'decryptBytes or createDecryptor');
}

/**
 * What `encryptStream` gives for `data`, at once and on any host.
 *
 * @example
 * const ciphertext = encryptBytes(key, data, { context: 'invoices/42' });
 */
export function encryptBytes(
  key: Uint8Array | Keyring,
  data: Uint8Array,
  options?: StreamOptions | null,
  ...surplus: []
): Bytes {
  const context = contextOf(options, surplus, 'encryptBytes(key, data, { context })');
  return convertAll(cobblestoneWriter(key, context), data);
}

/**
 * The plaintext of a whole message. If any of it is not authentic, it throws and releases nothing.
 *
 * @example
 * const data = decryptBytes(key, ciphertext, { context: 'invoices/42' });
 */
export function decryptBytes(
  key: Uint8Array | Keyring,
  data: Uint8Array,
  options?: StreamOptions | null,
  ...surplus: []
): Bytes {
  const context = contextOf(options, surplus, 'decryptBytes(key, data, { context })');
  return convertAll(cobblestoneReader(key, context), data);
}

/**
 * Encrypts one message in pieces, without web streams.
 *
 * @example
 * const encryptor = createEncryptor(key);
 * for (const piece of pieces) send(encryptor.update(piece));
 * send(encryptor.final());
 */
export function createEncryptor(
  key: Uint8Array | Keyring,
  options?: StreamOptions | null,
  ...surplus: []
): Converter {
  const context = contextOf(options, surplus, 'createEncryptor(key, { context })');
  return converter(cobblestoneWriter(key, context), 'the encryptor');
}

/**
 * Decrypts one message in pieces, without web streams. Every byte that comes out is authentic, but
 * the message is known to be whole only when `final` returns.
 *
 * @example
 * const decryptor = createDecryptor(key);
 * for (const piece of pieces) save(decryptor.update(piece));
 * save(decryptor.final());
 */
export function createDecryptor(
  key: Uint8Array | Keyring,
  options?: StreamOptions | null,
  ...surplus: []
): Converter {
  const context = contextOf(options, surplus, 'createDecryptor(key, { context })');
  return converter(cobblestoneReader(key, context), 'the decryptor');
}

/**
 * The length of the message that so many bytes of plaintext become.
 *
 * @example
 * response.setHeader('Content-Length', encryptedSize(file.size));
 */
export function encryptedSize(plaintextLength: number, ...surplus: []): number {
  checkNoSurplusButIndex(surplus, 'encryptedSize(plaintextLength)');
  return cobblestoneSize(plaintextLength);
}

/**
 * Checks the key and the final chunk of a message, and then reads any range of its plaintext.
 *
 * @example
 * const file = await openEncrypted(key, blob);
 * const tail = await file.read(file.size - 100, 100);
 */
export async function openEncrypted(
  key: Uint8Array | Keyring,
  source: Blob | RangeSource,
  options?: StreamOptions | null,
  ...surplus: []
): Promise<EncryptedFile> {
  const context = contextOf(options, surplus, 'openEncrypted(key, source, { context })');
  const ranges = checkSource(source);
  return openRanges(new MessageKeys(key, context, 'read'), ranges);
}
