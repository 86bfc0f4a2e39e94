/** Cobblestone and age as Node's `Transform` streams. For Node, Bun and Deno. @module */

import type { Transform } from 'node:stream';
import type { AgeDecryptOptions, AgeEncryptOptions } from './age.js';
import { checkNoSurplus, checkOptions } from './api/check.js';
import { ageReader, ageWriter } from './formats/age/file.js';
import { givenPassphrase } from './formats/age/passphrase.js';
import { cobblestoneReader, cobblestoneWriter } from './formats/cobblestone.js';
import { ProgramStream } from './formats/drivers/node-stream.js';
import { contextOf, type StreamOptions } from './formats/options.js';
import type { Keyring } from './keyring.js';

export type { AgeDecryptOptions, AgeEncryptOptions, StreamOptions };

/**
 * Encrypts one message as Cobblestone, under 16 or 32 random bytes or a keyring's current key.
 *
 * @example
 * await pipeline(request, createEncryptStream(key), createWriteStream('upload.enc'));
 */
export function createEncryptStream(
  key: Uint8Array | Keyring,
  options?: StreamOptions | null,
  ...surplus: []
): Transform {
  const context = contextOf(options, surplus, 'createEncryptStream(key, { context })');
  return new ProgramStream(cobblestoneWriter(key, context));
}

/**
 * Decrypts one message, under a key or any key of a ring. Every chunk that comes out is authentic,
 * but the message is known to be whole only when the stream ends without an error.
 *
 * @example
 * await pipeline(createReadStream('upload.enc'), createDecryptStream(key), response);
 */
export function createDecryptStream(
  key: Uint8Array | Keyring,
  options?: StreamOptions | null,
  ...surplus: []
): Transform {
  const context = contextOf(options, surplus, 'createDecryptStream(key, { context })');
  return new ProgramStream(cobblestoneReader(key, context));
}

/**
 * Encrypts one file, which `age --decrypt` can open.
 *
 * @example
 * await pipeline(dump.stdout, createAgeEncryptStream(passphrase), createWriteStream('dump.age'));
 */
export function createAgeEncryptStream(
  passphrase: string | Uint8Array,
  options?: AgeEncryptOptions | null,
  ...surplus: []
): Transform {
  checkNoSurplus(surplus, 'createAgeEncryptStream(passphrase, options)');
  const { workFactor, armor } = checkOptions(options, ['workFactor', 'armor']);
  return new ProgramStream(ageWriter(givenPassphrase(passphrase), workFactor, armor));
}

/**
 * Decrypts one age file, binary or armored. Every chunk that comes out is authentic, but the file
 * is known to be whole only when the stream ends without an error.
 *
 * @example
 * await pipeline(createReadStream('dump.age'), createAgeDecryptStream(passphrase), process.stdout);
 */
export function createAgeDecryptStream(
  passphrase: string | Uint8Array,
  options?: AgeDecryptOptions | null,
  ...surplus: []
): Transform {
  checkNoSurplus(surplus, 'createAgeDecryptStream(passphrase, options)');
  const { maxWorkFactor, lenient } = checkOptions(options, ['maxWorkFactor', 'lenient']);
  return new ProgramStream(ageReader(givenPassphrase(passphrase), maxWorkFactor, lenient));
}
