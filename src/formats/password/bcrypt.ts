// bcrypt's strings, which we read and never write:
//
//   $2b$10$<22 digits of salt><31 digits of hash>
//
// The cost is the logarithm of the number of rounds. The digits are base64 in bcrypt's own alphabet.

import { EMPTY } from '../../base/bytes.js';
import { bcryptKdf } from '../../engine/kernels/bcrypt.js';
import { within } from '../words.js';
import { checkLimit } from './costs.js';
import {
  type Attempt,
  CUT_SHORT,
  checkFieldCount,
  derives,
  malformed,
  type StoredHash,
} from './scheme.js';

const BCRYPT = 'a bcrypt';
const SALT_DIGITS = 22;
const HASH_DIGITS = 31;
/** All that Blowfish reads of a key. */
const KEY_BYTES = 72;
/** 64 times the work of the usual cost of 10. */
const MOST_COST = 16;

/** `fields` begin with the version. */
export function readBcrypt(fields: string[]): StoredHash {
  checkFieldCount(BCRYPT, fields, 3);
  const [version, costDigits, digits] = fields;
  if (!/^2[aby]$/.test(version)) throw malformed(BCRYPT, 'its version is none of 2a, 2b and 2y');
  const cost = /^\d\d$/.test(costDigits) ? Number(costDigits) : 0;
  if (cost < 4 || cost > 31) throw malformed(BCRYPT, 'its cost is not from 04 to 31');
  const missing = SALT_DIGITS + HASH_DIGITS - digits.length;
  if (missing > 0) throw malformed(BCRYPT, `it lacks ${missing} of its digits. ${CUT_SHORT}`);
  if (missing < 0) throw malformed(BCRYPT, 'it has characters after its end');
  // Some writers leave the spare bits of the salt set, and none those of the hash.
  const [salt] = decode(digits.slice(0, SALT_DIGITS));
  const [hash, spareBits] = decode(digits.slice(SALT_DIGITS));
  if (spareBits) throw malformed(BCRYPT, 'its last character was changed');

  function verify({ password, signal }: Attempt): Promise<boolean> {
    checkLimit('the cost', cost, MOST_COST);
    const verdicts = keyLengths(version, password).map((length) => {
      const key = repeated(password, length);
      const inputs = { password: key, salt: salt.slice(), secret: EMPTY, associatedData: EMPTY };
      const kdf = bcryptKdf(cost);
      return derives({ kdf, inputs, keyLength: hash.length, onProgress: undefined, signal }, hash);
    });
    return Promise.all(verdicts).then((all) => all.includes(true));
  }
  return { hash, verify };
}

/**
 * The key is the password and a zero byte. For "2a", OpenBSD and npm's bcrypt count its length in 8
 * bits and other writers do not, so a password of 255 bytes or more may have been read either way.
 */
function keyLengths(version: string, password: Uint8Array): number[] {
  const length = password.length + 1;
  const wraps = version === '2a' && length > 255 && length % 256 < KEY_BYTES;
  // Given a length of 0, they read the first byte.
  return wraps ? [length, length % 256 || 1] : [length];
}

/** The first `length` bytes of the key, cut or repeated to the size that Blowfish reads. */
function repeated(password: Uint8Array, length: number): Uint8Array {
  return Uint8Array.from({ length: KEY_BYTES }, (_, i) => password[i % length] ?? 0);
}

/** The bytes, and the bits that are left over. It uses no table, and branches on no valid digit. */
function decode(digits: string): [bytes: Uint8Array, spareBits: number] {
  const bytes = new Uint8Array((6 * digits.length) >> 3);
  let [bits, count, at] = [0, 0, 0];
  for (let i = 0; i < digits.length; i++) {
    bits = (bits << 6) | valueOfDigit(digits.charCodeAt(i));
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes[at++] = bits >> count;
    }
  }
  return [bytes, bits & ((1 << count) - 1)];
}

/** The alphabet is ".", "/", the capitals, the small letters and the digits. */
function valueOfDigit(code: number): number {
  /** One more than the value in that range, and 0 outside it. */
  const inRange = (first: string, last: string, start: number): number =>
    -within(code, first, last) & (code - first.charCodeAt(0) + start + 1);
  const found =
    inRange('.', '/', 0) | inRange('A', 'Z', 2) | inRange('a', 'z', 28) | inRange('0', '9', 54);
  if (found === 0) throw malformed(BCRYPT, 'it has a character that is not a digit of bcrypt');
  return found - 1;
}
