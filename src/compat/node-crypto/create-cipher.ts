// From the arguments of a cipher's factory to its object.

import { bytesToKey, MD5 } from '../../api/kdf/bytes-to-key.js';
import { copyOf } from '../../base/block.js';
import { EMPTY, wipe } from '../../base/bytes.js';
import { FULL_TAG_BYTES } from '../shared/openssl.js';
import {
  checkString,
  copyBinary,
  copyKey,
  encodingOption,
  lengthOption,
  type Options,
} from './arguments.js';
import * as objects from './cipher-objects.js';
import { type CipherKind, cipherNames, findCipher } from './ciphers.js';
import { invalidKeyLength, invalidTagLength, nodeError } from './errors.js';
import type { Message } from './messages/types.js';
import type { BinaryLike, Cipheriv, CipherKey, CipherOptions, Decipheriv } from './types.js';

function checkIv({ ivLength, ivLengths }: CipherKind, iv: Uint8Array): void {
  const [shortest, longest] = ivLengths ?? [ivLength, ivLength];
  if (iv.length >= shortest && iv.length <= longest) return;
  throw nodeError('ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector', TypeError);
}

function checkTagLength(kind: CipherKind, name: string, length: number | undefined): void {
  if (length !== undefined) {
    if (kind.tagLengths && !kind.tagLengths.includes(length)) throw invalidTagLength(length);
  } else if (kind.needsTagLength) {
    throw nodeError('ERR_CRYPTO_INVALID_AUTH_TAG', `authTagLength required for ${name}`, TypeError);
  }
}

/** Node has these for modes that are absent here. */
function checkNoVariant(name: string, options: Options): void {
  if (options?.ctsMode == null && options?.xtsStandard == null) return;
  const message = `${name} does not support the ctsMode and xtsStandard options`;
  throw nodeError('ERR_CRYPTO_UNSUPPORTED_OPERATION', message);
}

function begin(
  isEncrypting: boolean,
  algorithm: unknown,
  givenKey: unknown,
  iv: unknown,
  options: Options,
): Message {
  const name = checkString(algorithm, 'algorithm');
  const key = copyKey(givenKey, 'key', encodingOption(options));
  try {
    const nonce = iv === null ? EMPTY : copyBinary(iv, 'iv');
    const tagLength = lengthOption(options, 'authTagLength');
    const kind = findCipher(name);
    checkNoVariant(name, options);
    checkIv(kind, nonce);
    checkTagLength(kind, name, tagLength);
    if (key.length !== kind.keyLength) throw invalidKeyLength();
    return kind.begin({ isEncrypting, key, nonce, tagLength: tagLength ?? FULL_TAG_BYTES });
  } catch (error) {
    wipe(key);
    throw error;
  }
}

/**
 * Encrypts one message. `iv` is `null` for ECB.
 *
 * @example
 * const cipher = createCipheriv('aes-256-gcm', key, iv);
 * const ciphertext = cipher.update(text, 'utf8', 'base64') + cipher.final('base64');
 * const tag = cipher.getAuthTag();
 */
export function createCipheriv(
  algorithm: string,
  key: CipherKey,
  iv: BinaryLike | null,
  options?: CipherOptions,
): Cipheriv {
  const message = begin(true, algorithm, key, iv, options as Options);
  return new objects.Cipheriv(message, options as Options) as unknown as Cipheriv;
}

/**
 * Decrypts one message. What `update` gives may have been forged, so act on none of it until
 * `final` has returned.
 *
 * @example
 * const decipher = createDecipheriv('aes-256-gcm', key, iv).setAuthTag(tag);
 * const text = decipher.update(ciphertext, 'base64', 'utf8') + decipher.final('utf8');
 */
export function createDecipheriv(
  algorithm: string,
  key: CipherKey,
  iv: BinaryLike | null,
  options?: CipherOptions,
): Decipheriv {
  const message = begin(false, algorithm, key, iv, options as Options);
  return new objects.Decipheriv(message, options as Options) as unknown as Decipheriv;
}

/**
 * Reads what `createCipher` wrote before Node 22 removed it. That made the key and the IV from the
 * password with MD5 and no salt, so encrypt such data again in another way.
 *
 * @example
 * const decipher = createDecipher('aes-256-cbc', password);
 * const text = decipher.update(stored, 'hex', 'utf8') + decipher.final('utf8');
 */
export function createDecipher(
  algorithm: string,
  password: BinaryLike,
  options?: CipherOptions,
): Decipheriv {
  const { keyLength, ivLength } = findCipher(checkString(algorithm, 'algorithm'));
  const secret = copyBinary(password, 'password');
  const derived = bytesToKey(MD5, secret, EMPTY, keyLength + ivLength);
  const [key, iv] = [copyOf(derived, 0, keyLength), copyOf(derived, keyLength, ivLength)];
  try {
    return createDecipheriv(algorithm, key, iv, options);
  } finally {
    wipe(secret, derived, key, iv);
  }
}

/** @example getCiphers().includes('aes-256-gcm'); // true */
export function getCiphers(): string[] {
  return cipherNames();
}
