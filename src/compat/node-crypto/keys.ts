// Secret keys as objects, and the comparison of secret bytes.

import { bytesToBase64url } from '../../api/text/base64.js';
import { equal, wipe, wipedAfter } from '../../base/bytes.js';
import {
  checkInteger,
  checkMemory,
  checkObject,
  checkString,
  copyBinary,
  isKeyObject,
  MAX_INT32,
} from './arguments.js';
import { callBack, checkCallback } from './callback.js';
import { invalidType, invalidValue, nodeError, noPublicKeys } from './errors.js';
import { freshBytes } from './random.js';
import { copyToResult } from './results.js';
import type { BinaryLike, Callback, Encoding, Memory, Result, SecretKey } from './types.js';

/** @example createSecretKey(bytes) instanceof KeyObject; // true */
export abstract class KeyObject {
  constructor() {
    if (new.target === KeyObject) throw invalidValue('KeyObject', 'a call of createSecretKey');
  }

  get [Symbol.toStringTag](): string {
    return 'KeyObject';
  }

  get type(): 'secret' {
    return 'secret';
  }

  abstract get symmetricKeySize(): number;
  abstract export(options?: { format?: 'buffer' }): Result;
  abstract export(options: { format: 'jwk' }): { kty: 'oct'; k: string };
  abstract equals(other: SecretKey): boolean;
}

class SecretKeyObject extends KeyObject {
  readonly #bytes: Uint8Array;

  /** Takes `bytes` to own. */
  constructor(bytes: Uint8Array) {
    super();
    this.#bytes = bytes;
  }

  get symmetricKeySize(): number {
    return this.#bytes.length;
  }

  export(options?: { format?: 'buffer' }): Result;
  export(options: { format: 'jwk' }): { kty: 'oct'; k: string };
  export(options: unknown = {}): unknown {
    const { format = 'buffer' } = checkObject(options, 'options');
    if (format === 'buffer') return copyToResult(this.#bytes);
    if (format === 'jwk') return { kty: 'oct', k: bytesToBase64url(this.#bytes) };
    throw invalidValue('options.format', "'buffer' or 'jwk'");
  }

  equals(other: SecretKey): boolean {
    if (!isKeyObject(other)) throw invalidType('otherKeyObject', 'KeyObject', other);
    return other.type === 'secret' && wipedAfter(other.export(), (it) => equal(it, this.#bytes));
  }
}

const PEM_MARK = '-----BEGIN ';

/** In time that depends on the length alone. */
function holdsPem(bytes: Uint8Array): boolean {
  let found = 0;
  for (let at = 0; at + PEM_MARK.length <= bytes.length; at++) {
    let difference = 0;
    for (let i = 0; i < PEM_MARK.length; i++) difference |= bytes[at + i] ^ PEM_MARK.charCodeAt(i);
    found |= (difference - 1) >>> 31;
  }
  return found === 1;
}

/** @example createHmac('sha256', createSecretKey(secret, 'base64')); */
export function createSecretKey(key: BinaryLike, encoding?: Encoding): KeyObject {
  const bytes = copyBinary(key, 'key', encoding);
  if (!holdsPem(bytes)) return new SecretKeyObject(bytes);
  // When `createPublicKey` throws, jsonwebtoken comes here with the same text. It would then accept
  // any token whose HMAC was made with the public key.
  wipe(bytes);
  throw noPublicKeys('a key in PEM');
}

/**
 * `length` is in bits.
 *
 * @example const key = generateKeySync('aes', { length: 256 });
 */
export function generateKeySync(type: 'aes' | 'hmac', options: { length: number }): KeyObject {
  checkString(type, 'type');
  const bits = checkObject(options, 'options').length as number;
  if (type === 'hmac') checkInteger(bits, 'options.length', 8, MAX_INT32);
  else if (type !== 'aes') throw invalidValue('type', "'aes' or 'hmac'");
  else if (![128, 192, 256].includes(bits)) throw invalidValue('options.length', '128, 192 or 256');
  return new SecretKeyObject(freshBytes(bits >>> 3));
}

/** @example generateKey('hmac', { length: 512 }, (error, key) => {}); */
export function generateKey(
  type: 'aes' | 'hmac',
  options: { length: number },
  callback: Callback<KeyObject>,
): void {
  callBack(checkCallback(callback), Promise.resolve(generateKeySync(type, options)));
}

/**
 * Compares bytes of one length, in time that depends on that length alone.
 *
 * @example timingSafeEqual(claimedTag, createHmac('sha256', key).update(body).digest());
 */
export function timingSafeEqual(a: Memory, b: Memory): boolean {
  const [first, second] = [checkMemory(a, 'a'), checkMemory(b, 'b')];
  if (first.length === second.length) return equal(first, second);
  const message = 'Input buffers must have the same byte length';
  throw nodeError('ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', message, RangeError);
}
