// Hex and base64 as `Buffer.from` reads them: it refuses nothing, and looks only at the low byte of
// a character. These branch on whether a character is a digit, and never on which.

import { digitValue } from '../../api/text/base64.js';
import { hexValue } from '../../api/text/hex.js';
import { partOf } from '../../base/block.js';

const PAD = 0x3d;

/** Stops at the first pair that is not two digits. */
export function readHex(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length >>> 1);
  const valueAt = (index: number): number => hexValue(text.charCodeAt(index) & 0xff);
  let length = 0;
  while (length < bytes.length) {
    const byte = (valueAt(2 * length) << 4) | valueAt(2 * length + 1);
    if (byte < 0) break;
    bytes[length++] = byte;
  }
  return partOf(bytes, 0, length);
}

/** Takes either alphabet, stops at padding, and skips any other character. */
export function readBase64(text: string): Uint8Array {
  const bytes = new Uint8Array(Math.floor((text.length * 3) / 4));
  // The lowest `count` bits of `bits` are read and not yet written.
  let [bits, count, length] = [0, 0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i) & 0xff;
    if (code === PAD) break;
    const value = digitValue(code);
    if (value < 0) continue;
    bits = ((bits & 63) << 6) | value;
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes[length++] = bits >> count;
    }
  }
  return partOf(bytes, 0, length);
}
