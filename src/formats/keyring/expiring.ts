// What `sealToken` seals:
//
//   the expiry in milliseconds since 1970, 8 bytes big-endian | the value as JSON in UTF-8

import { utf8toString } from '@exodus/bytes/utf8.js';
import { wipedAfter } from '../../base/bytes.js';
import { codedError, wrongType, wrongValue } from '../../base/errors.js';
import { bytesOf } from '../text.js';
import { UINT64_BYTES, uint64At, withUint64 } from './uint64.js';

const MOST_JSON_BYTES = 0x100000;
/** The longest content, which a reader needs to refuse a longer token unread. */
export const MOST_EXPIRING_BYTES: number = UINT64_BYTES + MOST_JSON_BYTES;
/** Ten years, which is far less than any date that is passed by mistake. */
const MOST_SECONDS = 3653 * 24 * 60 * 60;
const MOST_DEPTH = 100;

/** The content of a token, which the caller wipes. */
export function writeExpiring(value: unknown, expiresIn: unknown): Uint8Array {
  if (typeof expiresIn !== 'number') throw wrongType('expiresIn', 'a number of seconds', expiresIn);
  if (!(expiresIn > 0 && expiresIn <= MOST_SECONDS)) {
    const expected = `seconds from now, above 0 and at most ${MOST_SECONDS} (ten years)`;
    throw wrongValue('expiresIn', expected, expiresIn);
  }
  checkJson(value);
  return wipedAfter(bytesOf(JSON.stringify(value), 'value'), (json) => {
    checkJsonLength(json.length);
    return withUint64(Math.ceil(Date.now() + 1000 * expiresIn), json);
  });
}

/** The value in the content of a token that has proved authentic. */
export function readExpiring(content: Uint8Array): unknown {
  if (Date.now() >= uint64At(content)) throw codedError('ERR_EXPIRED', 'the token has expired');
  try {
    return JSON.parse(utf8toString(content.subarray(UINT64_BYTES)));
  } catch {
    // The parser's own error would quote the content.
    throw codedError('ERR_FORMAT', 'the token is authentic, but holds no JSON');
  }
}

function checkJsonLength(length: number): void {
  if (length > MOST_JSON_BYTES) {
    throw codedError('ERR_LIMIT', `"value" is more than ${MOST_JSON_BYTES} bytes of JSON`);
  }
}

/** Refuses what `JSON.stringify` would drop or change, such as a Map, a Date or NaN. */
function checkJson(whole: unknown): void {
  let leastLength = 0;
  function visit(value: unknown, depth: number): void {
    leastLength += typeof value === 'string' ? value.length + 2 : 1;
    checkJsonLength(leastLength);
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return;
    if (typeof value === 'number') {
      if (!Number.isFinite(value)) throw wrongValue('value', 'finite numbers', value);
    } else if (depth === MOST_DEPTH) {
      throw codedError('ERR_LIMIT', `"value" has over ${MOST_DEPTH} levels: does it hold itself?`);
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1);
    } else if (isPlainObject(value)) {
      for (const [name, member] of Object.entries(value)) {
        // An absent member reads as undefined too.
        if (member === undefined) continue;
        leastLength += name.length;
        visit(member, depth + 1);
      }
    } else {
      const expected = 'only plain objects, arrays, strings, numbers, booleans and null';
      throw wrongType('value', expected, value);
    }
  }
  visit(whole, 0);
}

/** Of any realm. */
function isPlainObject(value: unknown): value is object {
  if (typeof value !== 'object') return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
