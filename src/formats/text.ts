// The text in headers, contexts and passphrases.

import { checkBytes } from '../api/check.js';
import { utf8ToBytes } from '../api/utf8.js';
import { isBytes } from '../base/bytes.js';
import { wrongType, wrongValue } from '../base/errors.js';

export const LF = 0x0a;

/** One byte for each character. */
export function ascii(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

/** One character for each byte, of a short array. */
export function asciiText(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes);
}

/** A copy of bytes, or the UTF-8 of a string, which is not normalized. */
export function bytesOf(value: unknown, name: string): Uint8Array {
  if (isBytes(value)) return new Uint8Array(checkBytes(value, name));
  if (typeof value !== 'string') throw wrongType(name, 'string or Uint8Array', value);
  // Every lone surrogate would be encoded as U+FFFD, and so different strings would be one secret.
  if (/\p{Surrogate}/u.test(value)) throw wrongValue(name, 'valid Unicode', 'a lone surrogate');
  return utf8ToBytes(value);
}
