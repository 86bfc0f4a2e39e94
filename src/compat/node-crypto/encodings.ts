// Node's encodings. A host's hex and base64 look each digit up in a table, so only ciphertext goes
// through them. All else may be a secret, and goes through arithmetic.

import { host } from '#node-crypto-host';
import { bytesToBase64, bytesToBase64url } from '../../api/text/base64.js';
import { bytesToHex } from '../../api/text/hex.js';
import { wipedAfter } from '../../base/bytes.js';
import { readBase64, readHex } from './digits.js';
import { nodeError } from './errors.js';
import type { EncodingName, TextWriter } from './hosts/types.js';
import { HoldingWriter } from './writer.js';

const NAMES: ReadonlyMap<string, EncodingName> = /* @__PURE__ */ new Map([
  ['', 'utf8'],
  ['utf8', 'utf8'],
  ['utf-8', 'utf8'],
  ['hex', 'hex'],
  ['base64', 'base64'],
  ['base64url', 'base64url'],
  ['latin1', 'latin1'],
  ['binary', 'latin1'],
  ['ascii', 'ascii'],
  ['utf16le', 'utf16le'],
  ['utf-16le', 'utf16le'],
  ['ucs2', 'utf16le'],
  ['ucs-2', 'utf16le'],
]);

/** For the calls in which Node passes over an encoding that it does not know. */
export function findEncoding(name: unknown): EncodingName | undefined {
  return typeof name === 'string' ? (NAMES.get(name) ?? NAMES.get(name.toLowerCase())) : undefined;
}

export function checkEncoding(name: unknown): EncodingName {
  const found = findEncoding(name);
  if (found) return found;
  // The name is left out, since a misplaced argument may be a secret.
  const message = `Unknown encoding: expected one of ${[...NAMES.keys()].slice(1).join(', ')}`;
  throw nodeError('ERR_UNKNOWN_ENCODING', message, TypeError);
}

/** Ciphertext is `public`. */
export type Secrecy = 'public' | 'secret';

function toBytes(text: string, encoding: EncodingName, secrecy: Secrecy): Uint8Array {
  if (secrecy === 'secret') {
    if (encoding === 'hex') return readHex(text);
    if (encoding === 'base64' || encoding === 'base64url') return readBase64(text);
  }
  return host.toBytes(text, encoding);
}

/** Lends `use` the bytes of `text`, and then wipes them. `use` must not convert other text. */
export function withText<Result>(
  text: string,
  encoding: EncodingName,
  secrecy: Secrecy,
  use: (bytes: Uint8Array) => Result,
): Result {
  return wipedAfter(toBytes(text, encoding, secrecy), use);
}

const SECRET_TO_TEXT: Partial<Record<EncodingName, (bytes: Uint8Array) => string>> = {
  hex: bytesToHex,
  base64: bytesToBase64,
  base64url: bytesToBase64url,
};

export function secretText(bytes: Uint8Array, encoding: EncodingName): string {
  return SECRET_TO_TEXT[encoding]?.(bytes) ?? host.textWriter(encoding).end(bytes);
}

export function textWriter(encoding: EncodingName, secrecy: Secrecy): TextWriter {
  const toText = secrecy === 'secret' && SECRET_TO_TEXT[encoding];
  return toText ? new HoldingWriter(encoding, toText) : host.textWriter(encoding);
}
