/** Keys that rotate: each message says which key sealed it. The format is Tink's. @module */

import { checkBytes, checkNoSurplus, checkNoSurplusButIndex, checkOptions } from './api/check.js';
import { Lifetime } from './api/lifetime.js';
import { bytesToBase64url } from './api/text/base64.js';
import { checkString } from './api/text/check.js';
import type { Bytes } from './api/types.js';
import { isBytes, wipedAfter } from './base/bytes.js';
import { codedError, wrongType } from './base/errors.js';
import { indexesOf } from './formats/keyring/blind-index.js';
import { MOST_EXPIRING_BYTES, readExpiring, writeExpiring } from './formats/keyring/expiring.js';
import { currentFirst, type Keys, readKeys, wipeKeys, writingKey } from './formats/keyring/keys.js';
import { idOf, openMessage, sealMessage } from './formats/keyring/message.js';
import { subkeys } from './formats/keyring/subkeys.js';
import { associatedData, exactBytes, requiredLabel, textOf } from './formats/keyring/text.js';
import { checkContentLength, decodeToken, tryToDecodeToken } from './formats/keyring/token.js';
import { RING_KEYS } from './formats/ring-keys.js';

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

export interface OpenTokenOptions {
  /** What the token is for, such as 'session'. It opens for no other purpose. */
  purpose: Uint8Array | string;
}

export interface SealTokenOptions extends OpenTokenOptions {
  /** Seconds from now, at most ten years. */
  expiresIn: number;
}

export interface Keyring {
  /** The id of the key that seals. */
  readonly current: number;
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
  /**
   * A keyed hash of `value` under the current key, for a column that `WHERE` and `UNIQUE` can use.
   * It shows which rows are equal. `context` names the column, and not the row.
   */
  index(value: Uint8Array | string, context: Uint8Array | string): string;
  /** The index under each key, the current one first, for `IN (...)` during a rotation. */
  indexes(value: Uint8Array | string, context: Uint8Array | string): string[];
  /** A ring with the same ids and other keys, for a tenant or a purpose. It has its own `destroy`. */
  derive(label: Uint8Array | string): Keyring;
  /** Seals any JSON value with an expiry, for a cookie or a link. */
  sealToken(value: unknown, options: SealTokenOptions): string;
  /** The value. Throws as `openText` does, or `ERR_EXPIRED` if the token is authentic but old. */
  openToken(token: string, options: OpenTokenOptions): unknown;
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
export function keyring(
  keys: KeyringKeys,
  options?: KeyringOptions | null,
  ...surplus: []
): Keyring {
  checkNoSurplus(surplus, 'keyring({ 1: key, 2: key }, options)');
  const { current, unprefixed } = checkOptions(
    options,
    ['current', 'unprefixed'],
    [{ names: ['primary', 'active'], advice: '"current"' }],
  );
  return ringOver(readKeys(keys, current, unprefixed));
}

/** The ring owns `keys`. */
function ringOver(keys: Keys): Keyring {
  let madeForIndexes: Keys | undefined;
  let madeForTokens: Keys | undefined;
  const indexKeys = (): Keys => (madeForIndexes ??= subkeys(keys, 'index'));
  const tokenKeys = (): Keys => (madeForTokens ??= subkeys(keys, 'token'));
  const lifetime = new Lifetime('the keyring', () => {
    for (const made of [keys, madeForIndexes, madeForTokens]) if (made) wipeKeys(made);
  });

  const method =
    <Result>(usage: string, call: (first: unknown, second: unknown) => Result) =>
    (first: unknown, second?: unknown, ...surplus: []): Result => {
      checkNoSurplus(surplus, usage);
      return lifetime.use(() => call(first, second));
    };
  const withContext = <Result>(
    start: string,
    call: (keys: Keys, input: unknown, aad: Uint8Array) => Result,
  ) =>
    method(`${start}, context), with one context such as "users.email:17"`, (input, context) =>
      call(keys, input, associatedData(context)),
    );

  const ring: Keyring = {
    get current() {
      return keys.current;
    },
    set current(_) {
      const message = '"current" cannot be changed: make a new ring with that option';
      throw codedError('ERR_INVALID_ARGUMENT', message, TypeError);
    },
    seal: withContext('seal(data', sealMessage),
    open: withContext('open(sealed', open),
    sealText: withContext('sealText(text', sealText),
    openText: withContext('openText(token', openText),
    reseal: withContext('reseal(sealed', reseal) as Keyring['reseal'],
    keyId(sealed, ...surplus: []) {
      checkNoSurplusButIndex(surplus, 'keyId(sealed), which authenticates nothing');
      return lifetime.use(() => keyId(sealed));
    },
    index: method(
      'index(value, context)',
      (value, context) => indexesOf([writingKey(indexKeys())], value, context)[0],
    ),
    indexes: method('indexes(value, context)', (value, context) =>
      indexesOf(currentFirst(indexKeys()), value, context),
    ),
    derive(label, ...surplus: []) {
      checkNoSurplus(surplus, 'derive(label), with one label such as "tenant:17"');
      return lifetime.use(() => ringOver(subkeys(keys, 'derive', requiredLabel(label, 'label'))));
    },
    sealToken: method('sealToken(value, { purpose, expiresIn })', (value, options) =>
      sealToken(tokenKeys(), value, options as SealTokenOptions),
    ),
    openToken: method('openToken(token, { purpose })', (token, options) =>
      openToken(tokenKeys(), token, options as OpenTokenOptions),
    ),
    destroy: () => lifetime.end(),
  };
  const { current, byId } = keys;
  const checkCurrent = (): void => void writingKey(keys);
  return Object.defineProperty(ring, RING_KEYS, {
    value: () => lifetime.use(() => ({ current, byId, checkCurrent })),
  });
}

function open(keys: Keys, sealed: unknown, aad: Uint8Array): Bytes {
  return openMessage(keys, checkBytes(sealed, 'sealed'), aad);
}

function sealAsText(keys: Keys, data: Uint8Array, aad: Uint8Array): string {
  checkContentLength(data.length, 'text');
  return bytesToBase64url(sealMessage(keys, data, aad));
}

function sealText(keys: Keys, text: unknown, aad: Uint8Array): string {
  // A string has at least as many bytes as its length, so this refuses before encoding it.
  checkContentLength(checkString(text, 'text').length, 'text');
  return wipedAfter(exactBytes(text, 'text'), (data) => sealAsText(keys, data, aad));
}

function openText(keys: Keys, token: unknown, aad: Uint8Array): string {
  return wipedAfter(openMessage(keys, decodeToken(token), aad), textOf);
}

function reseal(keys: Keys, sealed: unknown, aad: Uint8Array): Bytes | string {
  const isText = typeof sealed === 'string';
  const data = openMessage(keys, isText ? decodeToken(sealed) : checkMessage(sealed), aad);
  return wipedAfter(data, () => (isText ? sealAsText : sealMessage)(keys, data, aad));
}

function sealToken(keys: Keys, value: unknown, options: SealTokenOptions): string {
  const { purpose, expiresIn } = checkOptions(
    options,
    ['purpose', 'expiresIn'],
    [{ names: ['ttl', 'maxage', 'expires', 'exp'], advice: '"expiresIn", in seconds from now' }],
  );
  const aad = requiredLabel(purpose, 'purpose');
  return wipedAfter(writeExpiring(value, expiresIn), (content) => sealAsText(keys, content, aad));
}

function openToken(keys: Keys, token: unknown, options: OpenTokenOptions): unknown {
  const aad = requiredLabel(checkOptions(options, ['purpose']).purpose, 'purpose');
  return wipedAfter(openMessage(keys, decodeToken(token, MOST_EXPIRING_BYTES), aad), readExpiring);
}

function keyId(sealed: Uint8Array | string): number | undefined {
  const message = typeof sealed === 'string' ? tryToDecodeToken(sealed) : checkMessage(sealed);
  return message && idOf(message);
}

function checkMessage(sealed: unknown): Uint8Array {
  if (!isBytes(sealed)) throw wrongType('sealed', 'Uint8Array or string', sealed);
  return checkBytes(sealed, 'sealed');
}
