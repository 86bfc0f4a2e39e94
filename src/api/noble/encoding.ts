// Bytes to and from text and numbers.

import { isBytes } from '../../base/bytes.js';
import { codedError, wrongType, wrongValue } from '../../base/errors.js';
import { checkBytes, checkInteger } from '../check.js';
import type { Bytes } from '../types.js';

function checkString(value: unknown, name: string): string {
  if (typeof value !== 'string') throw wrongType(name, 'string', value);
  return value;
}

// Keys pass through the hex functions, so they use arithmetic in place of a table or a branch.

/** The character code of a digit from 0 to 15. */
function hexDigit(value: number): number {
  return value + 48 + (((9 - value) >> 31) & 39);
}

/** The value of a hex digit's character code, or a negative number for any other. */
function hexValue(code: number): number {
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
    if (byte < 0) throw wrongValue('hex', 'hex digits', `another character in the pair at ${i}`);
    bytes[i / 2] = byte;
  }
  return bytes;
}

export function hexToNumber(hex: string): bigint {
  if (!/^[\da-f]*\s*$/i.test(checkString(hex, 'hex'))) {
    throw codedError('ERR_INVALID_ARGUMENT', '"hex" expected hex digits, got others', SyntaxError);
  }
  return BigInt(`0x0${hex}`);
}

export function bytesToNumberBE(bytes: Uint8Array): bigint {
  return hexToNumber(bytesToHex(bytes));
}

export function numberToBytesBE(number: number | bigint, length: number): Bytes {
  if (typeof number !== 'bigint') checkInteger(number, 'number');
  checkInteger(length, 'length', 1);
  if (BigInt(number) >> BigInt(8 * length) !== 0n) {
    throw wrongValue('number', `to fit ${length} bytes, unsigned`, 'one that does not');
  }
  return hexToBytes(number.toString(16).padStart(2 * length, '0'));
}

export function utf8ToBytes(text: string): Bytes {
  checkString(text, 'text');
  if (typeof TextEncoder === 'function') return new Uint8Array(new TextEncoder().encode(text));
  // Like `TextEncoder`, this makes a lone surrogate the replacement character.
  const binary = encodeURI(text.replace(/\p{Surrogate}/gu, '\ufffd')).replace(/%(..)/g, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** Where there is no `TextDecoder`, malformed input is an error instead of being replaced. */
export function bytesToUtf8(bytes: Uint8Array): string {
  if (typeof TextDecoder === 'function') return new TextDecoder().decode(bytes);
  const escaped = bytesToHex(bytes).replace(/../g, '%$&');
  try {
    return decodeURIComponent(escaped).replace(/^\ufeff/, '');
  } catch {
    throw wrongValue('bytes', 'UTF-8', 'a malformed sequence');
  }
}

export type Input = Uint8Array | string;

/** A copy of bytes, or the UTF-8 of a string. */
export function toBytes(data: Input): Bytes {
  if (isBytes(data)) return new Uint8Array(data);
  if (typeof data === 'string') return utf8ToBytes(data);
  throw wrongType('data', 'Uint8Array or string', data);
}
