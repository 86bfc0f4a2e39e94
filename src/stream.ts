/** Messages of any size under a key, as Cobblestone (c2sp.org/chunked-encryption). @module */

import { checkOptions } from './api/check.js';
import type { Bytes } from './api/types.js';
import {
  cobblestoneReader,
  cobblestoneSize,
  cobblestoneWriter,
  MessageKeys,
} from './formats/cobblestone.js';
import { type Converter, convertAll, converter } from './formats/drivers/sync.js';
import { webStream } from './formats/drivers/web-stream.js';
import {
  checkSource,
  type EncryptedFile,
  openRanges,
  type RangeSource,
} from './formats/random-access.js';

export type { Converter, EncryptedFile, RangeSource };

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
  return webStream(cobblestoneWriter(key, contextOf(options)), 'encryptBytes or createEncryptor');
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
  return webStream(cobblestoneReader(key, contextOf(options)), 'decryptBytes or createDecryptor');
}

/**
 * What `encryptStream` gives for `data`, at once and on any host.
 *
 * @example
 * const ciphertext = encryptBytes(key, data, { context: 'invoices/42' });
 */
export function encryptBytes(
  key: Uint8Array,
  data: Uint8Array,
  options?: StreamOptions | null,
): Bytes {
  return convertAll(cobblestoneWriter(key, contextOf(options)), data);
}

/**
 * The plaintext of a whole message. If any of it is not authentic, it throws and releases nothing.
 *
 * @example
 * const data = decryptBytes(key, ciphertext, { context: 'invoices/42' });
 */
export function decryptBytes(
  key: Uint8Array,
  data: Uint8Array,
  options?: StreamOptions | null,
): Bytes {
  return convertAll(cobblestoneReader(key, contextOf(options)), data);
}

/**
 * Encrypts one message in pieces, without web streams.
 *
 * @example
 * const encryptor = createEncryptor(key);
 * for (const piece of pieces) send(encryptor.update(piece));
 * send(encryptor.final());
 */
export function createEncryptor(key: Uint8Array, options?: StreamOptions | null): Converter {
  return converter(cobblestoneWriter(key, contextOf(options)), 'the encryptor');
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
export function createDecryptor(key: Uint8Array, options?: StreamOptions | null): Converter {
  return converter(cobblestoneReader(key, contextOf(options)), 'the decryptor');
}

/**
 * The length of the message that so many bytes of plaintext become.
 *
 * @example
 * response.setHeader('Content-Length', encryptedSize(file.size));
 */
export function encryptedSize(plaintextLength: number): number {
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
  key: Uint8Array,
  source: Blob | RangeSource,
  options?: StreamOptions | null,
): Promise<EncryptedFile> {
  const ranges = checkSource(source);
  return openRanges(new MessageKeys(key, contextOf(options)), ranges);
}
