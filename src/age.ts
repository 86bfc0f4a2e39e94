/** Messages of any size under a passphrase, as age v1 (c2sp.org/age). @module */

import { checkBytes, checkNoSurplus, checkOptions, checkSignal } from './api/check.js';
import type { Bytes } from './api/types.js';
import { bytesToUtf8, utf8ToBytes } from './api/utf8.js';
import { isBytes } from './base/bytes.js';
import { codedError } from './base/errors.js';
import { ageReader, ageWriter } from './formats/age/file.js';
import { VERSION_PREFIX } from './formats/age/marks.js';
import { givenPassphrase } from './formats/age/passphrase.js';
import { webStream } from './formats/drivers/web-stream.js';
import { convertAllAsync } from './formats/drivers/whole.js';
import { bytesOf } from './formats/text.js';

/** The most plaintext whose armor is given as a string. V8 has no string of 2^29 characters. */
const MOST_ARMORED_BYTES = 2 ** 28;

export interface AgeEncryptOptions {
  /** scrypt's cost is 2 to this power, in KiB of memory and in time. From 1 to 20; default 18. */
  workFactor?: number | null;
  /** Whether to write ASCII text. */
  armor?: boolean | null;
}

export interface AgeDecryptOptions {
  /** A file that asks for more is refused before any work. Default 20; none over 21 opens. */
  maxWorkFactor?: number | null;
  /** Whether to read armor that is indented, quoted, wrapped anew, in UTF-16 or among other text. */
  lenient?: boolean | null;
}

interface Abortable {
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | null;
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
  ...surplus: []
): TransformStream<Uint8Array, Bytes> {
  checkNoSurplus(surplus, 'ageEncryptStream(passphrase, options)');
  const { workFactor, armor } = checkOptions(options, ['workFactor', 'armor']);
  return webStream(ageWriter(givenPassphrase(passphrase), workFactor, armor), 'ageEncrypt');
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
  ...surplus: []
): TransformStream<Uint8Array, Bytes> {
  checkNoSurplus(surplus, 'ageDecryptStream(passphrase, options)');
  const { maxWorkFactor, lenient } = checkOptions(options, ['maxWorkFactor', 'lenient']);
  return webStream(ageReader(givenPassphrase(passphrase), maxWorkFactor, lenient), 'ageDecrypt');
}

/**
 * Encrypts bytes, or a string as UTF-8, without web streams. Armor is given as a string.
 *
 * @example
 * const armored = await ageEncrypt(passphrase, 'Hello', { armor: true });
 */
export function ageEncrypt(
  passphrase: string | Uint8Array,
  data: string | Uint8Array,
  options: AgeEncryptOptions & Abortable & { armor: true },
): Promise<string>;
export function ageEncrypt(
  passphrase: string | Uint8Array,
  data: string | Uint8Array,
  options?: (AgeEncryptOptions & Abortable & { armor?: false | null }) | null,
): Promise<Bytes>;
export function ageEncrypt(
  passphrase: string | Uint8Array,
  data: string | Uint8Array,
  options?: (AgeEncryptOptions & Abortable) | null,
): Promise<Bytes | string>;
export async function ageEncrypt(
  passphrase: string | Uint8Array,
  data: string | Uint8Array,
  options?: (AgeEncryptOptions & Abortable) | null,
  ...surplus: []
): Promise<Bytes | string> {
  checkNoSurplus(surplus, 'ageEncrypt(passphrase, data, options)');
  const { workFactor, armor, signal } = checkOptions(options, ['workFactor', 'armor', 'signal']);
  const checkedSignal = checkSignal(signal);
  const plaintext = isBytes(data) ? checkBytes(data, 'data') : bytesOf(data, 'data');
  try {
    if (armor === true) checkArmoredLength(plaintext.length);
    const writer = ageWriter(givenPassphrase(passphrase), workFactor, armor);
    const file = await convertAllAsync(writer, plaintext, checkedSignal);
    return armor ? bytesToUtf8(file) : file;
  } finally {
    if (plaintext !== data) plaintext.fill(0);
  }
}

function checkArmoredLength(length: number): void {
  if (length <= MOST_ARMORED_BYTES) return;
  const message = `armor as a string holds at most ${MOST_ARMORED_BYTES} bytes: use ageEncryptStream`;
  throw codedError('ERR_LIMIT', message, RangeError);
}

/**
 * The plaintext of a whole file, binary or armored, without web streams. If any of it is not
 * authentic, it rejects and releases nothing.
 *
 * @example
 * const data = await ageDecrypt(passphrase, pastedText, { lenient: true });
 */
export async function ageDecrypt(
  passphrase: string | Uint8Array,
  file: string | Uint8Array,
  options?: (AgeDecryptOptions & Abortable) | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'ageDecrypt(passphrase, file, options)');
  const { maxWorkFactor, lenient, signal } = checkOptions(options, [
    'maxWorkFactor',
    'lenient',
    'signal',
  ]);
  const checkedSignal = checkSignal(signal);
  const bytes = typeof file === 'string' ? armorBytes(file) : checkBytes(file, 'file');
  const reader = ageReader(givenPassphrase(passphrase), maxWorkFactor, lenient);
  return convertAllAsync(reader, bytes, checkedSignal);
}

function armorBytes(text: string): Uint8Array {
  if (!text.startsWith(VERSION_PREFIX)) return utf8ToBytes(text);
  const message =
    '"file" is a binary age file that was read as text, which damages it: pass its bytes';
  throw codedError('ERR_FORMAT', message);
}
