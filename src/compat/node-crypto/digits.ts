// Hex and base64 as `Buffer.from` reads them: it refuses nothing. These branch on whether a
// character is a digit, and never on which.

import { decode } from '../../api/text/convert.js';
import { partOf } from '../../base/block.js';
import { wipedAfter } from '../../base/bytes.js';
import { EITHER_BASE64, isBase64Digit } from '../../portable/text/base64.js';
import { HEX, isHexDigit } from '../../portable/text/hex.js';

/** Looks only at the low byte of a character, and stops at the first pair that is not two digits. */
export function readHex(text: string): Uint8Array {
  return (
    decode(HEX, text, text.length) ??
    wipedAfter(new Uint8Array(text.length), (digits) => {
      let count = 0;
      for (; count < text.length; count++) {
        digits[count] = text.charCodeAt(count);
        if (!isHexDigit(digits[count])) break;
      }
      return decode(HEX, digits, count - (count % 2)) as Uint8Array;
    })
  );
}

/** Takes either alphabet, stops at padding, and skips any other character. */
export function readBase64(text: string): Uint8Array {
  const padAt = text.indexOf('=');
  const end = padAt < 0 ? text.length : padAt;
  return (
    decode(EITHER_BASE64, text, end) ??
    wipedAfter(new Uint8Array(end + 3), (digits) => {
      let count = 0;
      for (let i = 0; i < end; i++) {
        const code = text.charCodeAt(i);
        if (isBase64Digit(code)) digits[count++] = code;
      }
      // Zeros complete the last group, so that spare bits go to a byte that is then dropped.
      digits.fill(EITHER_BASE64.zero, count);
      const bytes = decode(EITHER_BASE64, digits, 4 * Math.ceil(count / 4)) as Uint8Array;
      const length = Math.floor((3 * count) / 4);
      return partOf(bytes.fill(0, length), 0, length);
    })
  );
}
