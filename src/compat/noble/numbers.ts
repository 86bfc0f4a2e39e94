// Bytes to and from `bigint`. Not constant-time.

import { checkInteger, checkNoSurplus, checkNoSurplusButIndex } from '../../api/check.js';
import { checkString } from '../../api/text/check.js';
import { bytesToHex, hexToBytes } from '../../api/text/hex.js';
import type { Bytes } from '../../api/types.js';
import { codedError, wrongValue } from '../../base/errors.js';

export function hexToNumber(hex: string, ...surplus: []): bigint {
  checkNoSurplusButIndex(surplus, 'hexToNumber(hex)');
  if (!/^[\da-f]*\s*$/i.test(checkString(hex, 'hex'))) {
    throw codedError('ERR_INVALID_ARGUMENT', '"hex" expected hex digits, got others', SyntaxError);
  }
  return BigInt(`0x0${hex}`);
}

export function bytesToNumberBE(bytes: Uint8Array, ...surplus: []): bigint {
  checkNoSurplusButIndex(surplus, 'bytesToNumberBE(bytes)');
  return hexToNumber(bytesToHex(bytes));
}

export function numberToBytesBE(number: number | bigint, length: number, ...surplus: []): Bytes {
  checkNoSurplus(surplus, 'numberToBytesBE(number, length)');
  if (typeof number !== 'bigint') checkInteger(number, 'number');
  checkInteger(length, 'length', 1);
  if (BigInt(number) >> BigInt(8 * length) !== 0n) {
    throw wrongValue('number', `to fit ${length} bytes, unsigned`, 'one that does not');
  }
  return hexToBytes(number.toString(16).padStart(2 * length, '0'));
}
