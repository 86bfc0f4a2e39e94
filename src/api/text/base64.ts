// Base64 for secrets. It branches on whether a character is a digit, and never on which.

import { wrongValue } from '../../base/errors.js';
import { BASE64, BASE64URL, EITHER_BASE64, isBase64Digit } from '../../portable/text/base64.js';
import { checkBytes, checkNoSurplusButIndex } from '../check.js';
import type { Bytes } from '../types.js';
import { checkString } from './check.js';
import { decode, encode } from './convert.js';

const PAD = 0x3d;

const padsAfter = (digits: number): number => -digits & 3;

/** @example bytesToBase64(Uint8Array.of(0xfb, 0xff)); // '+/8=' */
export function bytesToBase64(bytes: Uint8Array, ...surplus: []): string {
  checkNoSurplusButIndex(surplus, 'bytesToBase64(bytes) or bytesToBase64url(bytes)');
  const text = encode(BASE64, checkBytes(bytes, 'bytes'));
  return text + '='.repeat(padsAfter(text.length));
}

/** @example bytesToBase64url(Uint8Array.of(0xfb, 0xff)); // '-_8' */
export function bytesToBase64url(bytes: Uint8Array, ...surplus: []): string {
  checkNoSurplusButIndex(surplus, 'bytesToBase64url(bytes)');
  return encode(BASE64URL, checkBytes(bytes, 'bytes'));
}

/**
 * Reads either alphabet, with or without padding, and skips spaces and line breaks.
 *
 * @example base64ToBytes('+/8=\n'); // Uint8Array [0xfb, 0xff]
 */
export function base64ToBytes(text: string, ...surplus: []): Bytes {
  checkNoSurplusButIndex(surplus, 'base64ToBytes(text)');
  const { length } = checkString(text, 'text');
  const count = length % 4 === 0 ? lengthBeforePadding(text) : length;
  return decode(EITHER_BASE64, text, count) ?? decodeLaidOut(text);
}

/** The bytes for which `bytesToBase64url` gives `text`, if there are any. */
export function tryBase64url(text: string): Bytes | undefined {
  return decode(BASE64URL, text, text.length);
}

/** The bytes for which `bytesToBase64` gives `text`, if there are any. */
export function tryBase64(text: string): Bytes | undefined {
  return text.length % 4 === 0 ? decode(BASE64, text, lengthBeforePadding(text)) : undefined;
}

/** The same without the padding. */
export function tryUnpaddedBase64(text: string): Bytes | undefined {
  return decode(BASE64, text, text.length);
}

/** Leaves out at most two characters. */
function lengthBeforePadding(text: string): number {
  let count = text.length;
  while (count > 0 && count > text.length - 2 && text.charCodeAt(count - 1) === PAD) count--;
  return count;
}

/** For text that has white space, or a fault that the error should name. */
function decodeLaidOut(text: string): Bytes {
  const fault = (found: string) => wrongValue('text', 'base64', found);
  const digits = new Uint8Array(text.length);
  let [count, pads] = [0, 0];
  try {
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (isBase64Digit(code)) {
        if (pads > 0) throw fault(`a digit after the padding, at ${i}`);
        digits[count++] = code;
      } else if (code === PAD) pads++;
      else if (!/\s/.test(text[i])) throw fault(`another character at ${i}`);
    }
    if (count % 4 === 1 || (pads > 0 && pads !== padsAfter(count))) {
      throw fault(`${count} digits and ${pads} of padding: is it cut off?`);
    }
    const bytes = decode(EITHER_BASE64, digits, count);
    if (!bytes) throw fault('a last digit with spare bits set: is it cut off?');
    return bytes;
  } finally {
    digits.fill(0);
  }
}
