/** Keys that rotate: each message says which key sealed it. The format is Tink's. @module */

import { utf8toString } from '@exodus/bytes/utf8.js';
import { sealBehind } from './api/aead/seal.js';
import { checkBytes, checkOptions } from './api/check.js';
import { Lifetime } from './api/lifetime.js';
import { checkString } from './api/text/check.js';
import type { Bytes } from './api/types.js';
import { isBytes, wipe, wipedAfter } from './base/bytes.js';
import { codedError, wrongType } from './base/errors.js';
import { associatedData } from './formats/keyring/context.js';
import { readKeys } from './formats/keyring/keys.js';
import { idOf, openMessage, prefixFor } from './formats/keyring/message.js';
import {
  checkContentLength,
  decodeToken,
  encodeToken,
  tryToDecodeToken,
} from './formats/keyring/token.js';
import { bytesOf } from './formats/text.js';

/**
 * Keys by their ids, which are integers from 0 to 2^32 - 1. Each is 32 bytes, or those as hex or
 * base64. `undefined` is refused at run time, so that `process.env.NAME` needs no check of its own.
 */
export type KeyringKeys = { readonly [id: number]: Uint8Array | string | undefined };

export interface KeyringOptions {
  /** The id of the key that seals. It may be left out when there is one key. */
  current?: number | null;
  /** The ids of keys that also open what plain `seal` made. */
  unprefixed?: readonly number[] | null;
}

/** What a message belongs to, such as its row. It is authenticated, and not stored. */
export type KeyringContext = Uint8Array | string | null;

export interface Keyring {
  /** Encrypts under the current key. The result is 45 bytes longer than `data`. */
  seal(data: Uint8Array, context?: KeyringContext): Bytes;
  /** Throws `ERR_UNKNOWN_KEY` if the ring lacks the key, and `ERR_AUTHENTICATION` for damage. */
  open(sealed: Uint8Array, context?: KeyringContext): Bytes;
  /** As `seal`, from text to a token of unpadded base64url. */
  sealText(text: string, context?: KeyringContext): string;
  /** As `open`, from a token to text. What is not a token is `ERR_FORMAT`. */
  openText(token: string, context?: KeyringContext): string;
  /** The id that a message or token claims, if any. Only opening it shows that this is true. */
  keyId(sealed: Uint8Array | string): number | undefined;
  /** The same content under the current key, in the form that came. */
  reseal(sealed: string, context?: KeyringContext): string;
  reseal(sealed: Uint8Array, context?: KeyringContext): Bytes;
  reseal(sealed: Uint8Array | string, context?: KeyringContext): Bytes | string;
  /** Wipes the ring's copies of the keys. Later calls throw `ERR_DESTROYED`. */
  destroy(): void;
}

/**
 * A ring that seals with XChaCha20-Poly1305 under its current key, and opens under any of its keys.
 *
 * @example
 * const ring = keyring({ 1: process.env.KEY_1, 2: process.env.KEY_2 }, { current: 2 });
 * const token = ring.sealText('ada@example.com', 'users.email:17');
 * ring.openText(token, 'users.email:17');
 */
export function keyring(keys: KeyringKeys, options?: KeyringOptions | null): Keyring {
  const { current, unprefixed } = checkOptions(options, ['current', 'unprefixed']);
  const ring = readKeys(keys, current, unprefixed);
  const [prefix, key] = [prefixFor(ring.current), ring.byId.get(ring.current)];
  const lifetime = new Lifetime('the keyring', () => wipe(...ring.byId.values()));

  const method =
    <Input, Result>(call: (input: Input, aad: Uint8Array) => Result) =>
    (input: Input, context?: KeyringContext): Result =>
      lifetime.use(() => call(input, associatedData(context)));

  const seal = (data: Uint8Array, aad: Uint8Array): Bytes => sealBehind(prefix, key, data, aad);

  const open = (sealed: Uint8Array, aad: Uint8Array): Bytes =>
    openMessage(ring, checkBytes(sealed, 'sealed'), aad);

  function sealToken(data: Uint8Array, aad: Uint8Array): string {
    checkContentLength(data.length, 'text');
    return encodeToken(seal(data, aad));
  }

  function sealText(text: string, aad: Uint8Array): string {
    // A string has at least as many bytes as its length, so this refuses before encoding it.
    checkContentLength(checkString(text, 'text').length, 'text');
    return wipedAfter(bytesOf(text, 'text'), (data) => sealToken(data, aad));
  }

  function openText(token: string, aad: Uint8Array): string {
    return wipedAfter(open(decodeToken(checkString(token, 'token')), aad), textOf);
  }

  function reseal(sealed: Uint8Array | string, aad: Uint8Array): Bytes | string {
    return typeof sealed === 'string'
      ? wipedAfter(open(decodeToken(sealed), aad), (data) => sealToken(data, aad))
      : wipedAfter(open(checkMessage(sealed), aad), (data) => seal(data, aad));
  }

  return {
    seal: method(seal),
    open: method(open),
    sealText: method(sealText),
    openText: method(openText),
    keyId: (sealed) => lifetime.use(() => keyId(sealed)),
    reseal: method(reseal) as Keyring['reseal'],
    destroy: () => lifetime.end(),
  };
}

function keyId(sealed: Uint8Array | string): number | undefined {
  const message = typeof sealed === 'string' ? tryToDecodeToken(sealed) : checkMessage(sealed);
  return message && idOf(message);
}

function checkMessage(sealed: unknown): Uint8Array {
  if (!isBytes(sealed)) throw wrongType('sealed', 'Uint8Array or string', sealed);
  return checkBytes(sealed, 'sealed');
}

/** Exact, unlike `bytesToUtf8`: nothing is replaced, and a byte-order mark stays. */
function textOf(data: Uint8Array): string {
  try {
    return utf8toString(data);
  } catch {
    const message = 'the token is authentic, but holds no UTF-8: use open(base64ToBytes(token))';
    throw codedError('ERR_FORMAT', message);
  }
}
