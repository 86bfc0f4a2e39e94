// Hex. Keys pass through it, and hosts and libraries look digits up in tables, so this uses
// arithmetic in place of a table or a branch.

import { wrongValue } from '../../base/errors.js';
import { checkBytes } from '../check.js';
import type { Bytes } from '../types.js';
import { checkString } from './check.js';

/** The character code of a digit from 0 to 15. */
function hexDigit(value: number): number {
  return value + 48 + (((9 - value) >> 31) & 39);
}

/** The value of a hex digit's character code, or a negative number for any other. */
export function hexValue(code: number): number {
  const digit = code - 48;
  const letter = (code | 32) - 97;
  const isDigit = ~(digit | (9 - digit)) >> 31;
  const isLetter = ~(letter | (5 - letter)) >> 31;
  return (digit & isDigit) | ((letter + 10) & isLetter) | ~(isDigit | isLetter);
}

/** @example bytesToHex(Uint8Array.of(0xca, 0xfe)); // 'cafe' */
export function bytesToHex(bytes: Uint8Array): string {
  const { length } = checkBytes(bytes, 'bytes');
  let hex = '';
  for (let at = 0; at < length; at += 4096) {
    const codes = new Array<number>(2 * Math.min(4096, length - at));
    for (let i = 0; i < codes.length; i += 2) {
      codes[i] = hexDigit(bytes[at + i / 2] >> 4);
      codes[i + 1] = hexDigit(bytes[at + i / 2] & 15);
    }
    hex += String.fromCharCode(...codes);
  }
  return hex;
}

/** @example hexToBytes('CAfe'); // Uint8Array [0xca, 0xfe] */
export function hexToBytes(hex: string): Bytes {
  const { length } = checkString(hex, 'hex');
  if (length % 2) throw wrongValue('hex', 'an even number of digits', length);
  const bytes = new Uint8Array(length / 2);
  for (let i = 0; i < length; i += 2) {
    const byte = (hexValue(hex.charCodeAt(i)) << 4) | hexValue(hex.charCodeAt(i + 1));
    if (byte < 0) {
      bytes.fill(0);
      throw wrongValue('hex', 'hex digits', `another character in the pair at ${i}`);
    }
    bytes[i / 2] = byte;
  }
  return bytes;
}
