/**
 * Reads the "Salted__" data of `openssl enc` and crypto-js. It has no authentication, so a wrong
 * password or damage may go unnoticed. Convert it, and write no more of it.
 *
 * @module
 */

import { concatBytes } from '../api/noble/arrays.js';
import type { Bytes } from '../api/types.js';
import { overLimit } from '../base/errors.js';
import { checkPiece, createDecryptor, type SaltedDecryptor } from './openssl-enc/decryptor.js';
import type { SaltedOptions } from './openssl-enc/settings.js';

export type { SaltedDecryptor, SaltedOptions };

/** The whole result is in memory twice. */
const MOST_BYTES = 2 ** 30;

/**
 * Decrypts bytes, or their base64. The defaults are those of OpenSSL 3's `enc -aes-256-cbc`.
 *
 * @example
 * // openssl enc -aes-256-cbc -pbkdf2 -in notes.txt -out notes.enc
 * const notes = decryptSalted(password, readFileSync('notes.enc'), { pbkdf2: true });
 */
export function decryptSalted(
  password: string | Uint8Array,
  data: string | Uint8Array,
  options?: SaltedOptions | null,
): Bytes {
  const { length } = checkPiece(data);
  if (length > MOST_BYTES) throw overLimit('data', '1 GiB (saltedDecryptor takes more)', length);
  const decryptor = createDecryptor(password, options);
  const parts: Uint8Array[] = [];
  try {
    parts.push(decryptor.update(data));
    parts.push(decryptor.final());
    return concatBytes(...parts);
  } finally {
    for (const part of parts) part.fill(0);
  }
}

/**
 * As `decryptSalted`, in pieces of any length and in flat memory.
 *
 * @example
 * const d = saltedDecryptor(password, { pbkdf2: true });
 * for await (const piece of createReadStream('backup.enc')) write(d.update(piece));
 * write(d.final());
 */
export function saltedDecryptor(
  password: string | Uint8Array,
  options?: SaltedOptions | null,
): SaltedDecryptor {
  return createDecryptor(password, options);
}

/**
 * Decrypts what `CryptoJS.AES.encrypt(message, password).toString()` gave.
 *
 * @example
 * const message = bytesToUtf8(decryptCryptoJS(password, 'U2FsdGVkX1...'));
 */
export function decryptCryptoJS(password: string | Uint8Array, text: string | Uint8Array): Bytes {
  return decryptSalted(password, text, { digest: 'md5' });
}
