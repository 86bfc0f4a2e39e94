// Base64 (RFC 4648) for secrets. @exodus/bytes and the hosts' own coders look each digit up in a
// table, which would put a key into cache addresses, so this uses arithmetic. It branches on
// whether a character is a digit, and never on which. Public data goes through @exodus/bytes.

import { wrongValue } from '../../base/errors.js';
import { checkBytes } from '../check.js';
import type { Bytes } from '../types.js';
import { checkString } from './check.js';

const PAD = 0x3d;
/** The bytes that make one call of `String.fromCharCode`. A multiple of 3. */
const BATCH_BYTES = 3072;

/** All ones if `value` is from `first` to `last`, and otherwise zero. */
function within(value: number, first: number, last: number): number {
  return ~((value - first) | (last - value)) >> 31;
}

/** The character code of a digit from 0 to 63. The alphabets differ in the last two. */
function digitCode(value: number, code62: number, code63: number): number {
  return (
    (within(value, 0, 25) & (value + 0x41)) |
    (within(value, 26, 51) & (value - 26 + 0x61)) |
    (within(value, 52, 61) & (value - 52 + 0x30)) |
    (within(value, 62, 62) & code62) |
    (within(value, 63, 63) & code63)
  );
}

/** The value of a digit of either alphabet, or -1 for any other character code. */
export function digitValue(code: number): number {
  const oneMore =
    (within(code, 0x41, 0x5a) & (code - 0x41 + 1)) |
    (within(code, 0x61, 0x7a) & (code - 0x61 + 27)) |
    (within(code, 0x30, 0x39) & (code - 0x30 + 53)) |
    ((within(code, 0x2b, 0x2b) | within(code, 0x2d, 0x2d)) & 63) |
    ((within(code, 0x2f, 0x2f) | within(code, 0x5f, 0x5f)) & 64);
  return oneMore - 1;
}

function encode(bytes: Uint8Array, lastDigits: string): string {
  const { length } = checkBytes(bytes, 'bytes');
  const [code62, code63] = [lastDigits.charCodeAt(0), lastDigits.charCodeAt(1)];
  let text = '';
  for (let start = 0; start < length; start += BATCH_BYTES) {
    const end = Math.min(length, start + BATCH_BYTES);
    const codes: number[] = [];
    // The lowest `count` bits of `bits` are read and not yet written.
    let [bits, count] = [0, 0];
    for (let i = start; i < end; i++) {
      bits = ((bits & 15) << 8) | bytes[i];
      for (count += 8; count >= 6; count -= 6) {
        codes.push(digitCode((bits >> (count - 6)) & 63, code62, code63));
      }
    }
    if (count > 0) codes.push(digitCode((bits << (6 - count)) & 63, code62, code63));
    text += String.fromCharCode(...codes);
  }
  return text;
}

/** @example bytesToBase64(Uint8Array.of(0xfb, 0xff)); // '+/8=' */
export function bytesToBase64(bytes: Uint8Array): string {
  const text = encode(bytes, '+/');
  return text + '='.repeat(-text.length & 3);
}

/** @example bytesToBase64url(Uint8Array.of(0xfb, 0xff)); // '-_8' */
export function bytesToBase64url(bytes: Uint8Array): string {
  return encode(bytes, '-_');
}

/**
 * Reads either alphabet, with or without padding, and skips spaces and line breaks.
 *
 * @example base64ToBytes('+/8=\n'); // Uint8Array [0xfb, 0xff]
 */
export function base64ToBytes(text: string): Bytes {
  const bytes = new Uint8Array(Math.floor((countDigits(checkString(text, 'text')) * 3) / 4));
  let [bits, count, at] = [0, 0, 0];
  for (let i = 0; i < text.length; i++) {
    const value = digitValue(text.charCodeAt(i));
    if (value < 0) continue;
    bits = ((bits & 63) << 6) | value;
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes[at++] = bits >> count;
    }
  }
  if (bits & ((1 << count) - 1)) {
    bytes.fill(0);
    throw wrongValue('text', 'base64', 'a last digit with spare bits set: is it cut off?');
  }
  return bytes;
}

/** Also checks all that stands between and after them. */
function countDigits(text: string): number {
  let [digits, pads] = [0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (digitValue(code) >= 0) {
      if (pads > 0) throw wrongValue('text', 'base64', `a digit after the padding, at ${i}`);
      digits++;
    } else if (code === PAD) pads++;
    else if (!/\s/.test(text[i])) throw wrongValue('text', 'base64', `another character at ${i}`);
  }
  if (digits % 4 === 1 || (pads > 0 && pads !== (-digits & 3))) {
    throw wrongValue('text', 'base64', `${digits} digits and ${pads} of padding: is it cut off?`);
  }
  return digits;
}
