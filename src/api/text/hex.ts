// Hex for secrets. It branches on whether a character is a digit, and never on which.

import { wrongValue } from '../../base/errors.js';
import { HEX, isHexDigit } from '../../portable/text/hex.js';
import { checkBytes, checkNoSurplusButIndex } from '../check.js';
import type { Bytes } from '../types.js';
import { checkString } from './check.js';
import { decode, encode } from './convert.js';

/** @example bytesToHex(Uint8Array.of(0xca, 0xfe)); // 'cafe' */
export function bytesToHex(bytes: Uint8Array, ...surplus: []): string {
  checkNoSurplusButIndex(surplus, 'bytesToHex(bytes)');
  return encode(HEX, checkBytes(bytes, 'bytes'));
}

/** @example hexToBytes('CAfe'); // Uint8Array [0xca, 0xfe] */
export function hexToBytes(hex: string, ...surplus: []): Bytes {
  checkNoSurplusButIndex(surplus, 'hexToBytes(hex)');
  const { length } = checkString(hex, 'hex');
  if (length % 2) throw wrongValue('hex', 'an even number of digits', length);
  const bytes = decode(HEX, hex, length);
  if (bytes) return bytes;
  let at = 0;
  while (isHexDigit(hex.charCodeAt(at))) at++;
  throw wrongValue('hex', 'hex digits', `another character in the pair at ${at - (at % 2)}`);
}
