// Hex (RFC 4648, section 8). It is written in lower case, and read in either.

import * as abi from '../../engine/abi.js';
import { atLeast, type Coder, HIGH_BITS, ONES, within } from './words.js';

/** Backwards, since the digits overwrite the data. */
function encode(view: DataView, at: number, digits: number): void {
  for (let i = digits - 4; i >= 0; i -= 4) {
    const pair = view.getUint16(at + (i >> 1));
    const apart = (pair | (pair << 8)) & 0x00ff00ff;
    const values = (apart | (apart << 4)) & 0x0f0f0f0f;
    // '0' is 48, and 'a' is 10 + 48 + 39.
    view.setInt32(at + i, values + 48 * ONES + Math.imul(atLeast(values, 10), 39));
  }
}

const decimalsIn = (codes: number): number => within(codes, 0x30, 0x39);
const lettersIn = (codes: number): number => within(codes | 0x20202020, 0x61, 0x66);

function decode(view: DataView, at: number, digits: number): boolean {
  let strays = 0;
  for (let i = 0; i < digits; i += 4) {
    const codes = view.getInt32(at + i);
    const letters = lettersIn(codes);
    strays |= (codes & HIGH_BITS) | (decimalsIn(codes) ^ letters ^ ONES);
    // The low four bits of 'a' and of 'A' are 10 - 9.
    const values = (codes & 0x0f0f0f0f) + Math.imul(letters, 9);
    const apart = values | (values >> 4);
    view.setUint16(at + (i >> 1), ((apart >> 8) & 0xff00) | (apart & 0xff));
  }
  return strays === 0;
}

export const HEX: Coder = { alphabet: abi.HEX, bitsPerDigit: 4, zero: 0x30, encode, decode };

/** Whether a character code is that of a digit. The time does not depend on which. */
export function isHexDigit(code: number): boolean {
  return code < 128 && (decimalsIn(code) | lettersIn(code)) === 1;
}
