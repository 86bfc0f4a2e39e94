// Bytes to and from `bigint`. Not constant-time.

import { codedError, wrongValue } from '../../base/errors.js';
import { checkInteger } from '../check.js';
import { checkString } from '../text/check.js';
import { bytesToHex, hexToBytes } from '../text/hex.js';
import type { Bytes } from '../types.js';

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
