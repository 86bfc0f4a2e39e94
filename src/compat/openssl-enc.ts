/**
 * Reads the "Salted__" data of `openssl enc` and crypto-js. It has no authentication, so a wrong
 * password or damage may go unnoticed. Convert it, and write no more of it.
 *
 * @module
 */

import { checkNoSurplus } from '../api/check.js';
import type { Bytes } from '../api/types.js';
import { type CryptoJSOptions, decrypt } from './openssl-enc/crypto-js.js';
import { createDecryptor, decryptWhole, type SaltedDecryptor } from './openssl-enc/decryptor.js';
import type { CryptoJSJson } from './openssl-enc/json.js';
import { checkSettings, type SaltedOptions } from './openssl-enc/settings.js';

export type { CryptoJSJson, CryptoJSOptions, SaltedDecryptor, SaltedOptions };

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
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'decryptSalted(password, data, options)');
  return decryptWhole(password, data, checkSettings(options));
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
  ...surplus: []
): SaltedDecryptor {
  checkNoSurplus(surplus, 'saltedDecryptor(password, options)');
  return createDecryptor(password, checkSettings(options));
}

/**
 * Decrypts what `CryptoJS.AES.encrypt(message, password, { mode, padding }).toString()` gave.
 *
 * @example
 * // A wrong password can give garbage in place of an error. A fatal decoder refuses that.
 * const bytes = decryptCryptoJS(password, 'U2FsdGVkX1...');
 * const message = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
 */
export function decryptCryptoJS(
  password: string | Uint8Array,
  text: string | Uint8Array | CryptoJSJson,
  options?: CryptoJSOptions | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'decryptCryptoJS(password, text, options)');
  return decrypt(password, text, options);
}
