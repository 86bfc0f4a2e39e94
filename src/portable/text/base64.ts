// Base64 and base64url (RFC 4648, sections 4 and 5), without padding.
//
// | Values   | 0 to 25  | 26 to 51  | 52 to 61 | 62       | 63       |
// | Digits   | A to Z   | a to z    | 0 to 9   | + or -   | / or _   |
// | Codes    | 65 to 90 | 97 to 122 | 48 to 57 | 43 or 45 | 47 or 95 |

import * as abi from '../../engine/abi.js';
import { atLeast, type Coder, HIGH_BITS, ONES, within } from './words.js';

const { imul } = Math;

/** The character codes of the digits 62 and 63. */
type LastDigits = readonly [number, number];

const STANDARD: LastDigits = [43, 47];
const URL_SAFE: LastDigits = [45, 95];

/** Backwards, since the digits overwrite the data. */
function encode(view: DataView, at: number, digits: number, last: LastDigits): void {
  // At each run, the distance from a value to its code changes by so much.
  const at62 = last[0] - 62 - (48 - 52);
  const at63 = last[1] - 63 - (last[0] - 62);
  for (let i = digits - 4; i >= 0; i -= 4) {
    const triple = view.getInt32(at + 3 * (i >> 2)) >>> 8;
    const apart = ((triple << 4) & 0x0fff0000) | (triple & 0x0fff);
    const values = ((apart << 2) & 0x3f003f00) | (apart & 0x003f003f);
    const changes =
      imul(atLeast(values, 26), 97 - 26 - 65) +
      imul(atLeast(values, 52), 48 - 52 - (97 - 26)) +
      imul(atLeast(values, 62), at62) +
      imul(atLeast(values, 63), at63);
    view.setInt32(at + i, values + 65 * ONES + changes);
  }
}

/** Reads the last two digits in both of the given forms, which may be the same. */
function decode(view: DataView, at: number, digits: number, a: LastDigits, b: LastDigits): boolean {
  let strays = 0;
  for (let i = 0; i < digits; i += 4) {
    const codes = view.getInt32(at + i);
    const upper = within(codes, 65, 90);
    const lower = within(codes, 97, 122);
    const decimal = within(codes, 48, 57);
    const is62 = within(codes, a[0], a[0]) | within(codes, b[0], b[0]);
    const is63 = within(codes, a[1], a[1]) | within(codes, b[1], b[1]);
    strays |= (codes & HIGH_BITS) | ((upper | lower | decimal | is62 | is63) ^ ONES);
    const moved = codes + imul(upper, 0 - 65) + imul(lower, 26 - 97) + imul(decimal, 52 - 48);
    const values = (moved & ~imul(is62, 0xff)) | imul(is62, 62) | imul(is63, 63);
    const apart = ((values & 0x3f003f00) >> 2) | (values & 0x003f003f);
    // The fourth byte is overwritten next, or lies past the data.
    view.setInt32(at + 3 * (i >> 2), ((apart & 0x0fff0000) << 4) | ((apart & 0x0fff) << 8));
  }
  return strays === 0;
}

function coder(alphabet: number, written: LastDigits, alsoRead: LastDigits): Coder {
  return {
    alphabet,
    bitsPerDigit: 6,
    zero: 65,
    encode: (view, at, digits) => encode(view, at, digits, written),
    decode: (view, at, digits) => decode(view, at, digits, written, alsoRead),
  };
}

export const BASE64: Coder = /* @__PURE__ */ coder(abi.BASE64, STANDARD, STANDARD);
export const BASE64URL: Coder = /* @__PURE__ */ coder(abi.BASE64URL, URL_SAFE, URL_SAFE);
/** For reading both. */
export const EITHER_BASE64: Coder = /* @__PURE__ */ coder(abi.EITHER_BASE64, STANDARD, URL_SAFE);

/** Whether a character code is that of a digit of either alphabet. The time does not depend on which. */
export function isBase64Digit(code: number): boolean {
  const letter = within(code | 32, 97, 122);
  const sign = within(code, 43, 43) | within(code, 45, 45) | within(code, 95, 95);
  // '/' comes just before '0'.
  return code < 128 && (letter | sign | within(code, 47, 57)) === 1;
}
