// Public keys that are given as a passphrase, by someone who expects what `age -r` does.

import { fromBech32 } from '@exodus/bytes/bech32.js';
import { utf8toStringLoose } from '@exodus/bytes/utf8.js';
import { equal } from '../../base/bytes.js';
import { codedError } from '../../base/errors.js';
import { ascii, asciiText } from '../text.js';
import { decode } from './base64.js';

const AGE_KEY = /age1[a-z\d]+/gi;
/** A type, and the key in base64. */
const SSH_KEY = /((?:ssh|ecdsa|sk)-[\w@.-]{1,64})\s+(AAAA[\w+/]+=*)/g;

/** Refuses a passphrase with a public key on each line. What stands beside a key is no secret. */
export function refusePublicKey(passphrase: Uint8Array): void {
  // Only a passphrase with one of these marks is made into a string, which cannot be wiped.
  if (!['age1', 'AGE1', 'AAAA'].some((mark) => contains(passphrase, ascii(mark)))) return;
  const lines = utf8toStringLoose(passphrase)
    .replace(/^# public key: /gim, '')
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
  if (lines.length === 0 || !lines.every((line) => hasAgeKey(line) || hasSshKey(line))) return;
  const message =
    `the passphrase is an ${hasAgeKey(lines[0]) ? 'age' : 'SSH'} public key, so anyone who knows ` +
    'that key could open the file: use a secret passphrase, or "age -r" to encrypt to the key';
  throw codedError('ERR_INVALID_ARGUMENT', message, RangeError);
}

/** In time that depends on the lengths alone. */
function contains(bytes: Uint8Array, mark: Uint8Array): boolean {
  let count = 0;
  for (let at = 0; at + mark.length <= bytes.length; at++) {
    count += Number(equal(bytes.subarray(at, at + mark.length), mark));
  }
  return count > 0;
}

/** Bech32 under the prefix "age", or for other kinds of key "age1" and a name. */
function hasAgeKey(line: string): boolean {
  return (line.match(AGE_KEY) ?? []).some((key) => {
    try {
      fromBech32(key, key.length);
      return true;
    } catch {
      return false;
    }
  });
}

/** The base64 starts with the same type, after its length (RFC 4253, section 6.6). */
function hasSshKey(line: string): boolean {
  return [...line.matchAll(SSH_KEY)].some(([, type, base64]) => {
    const blob = decode(base64, true);
    return blob?.[3] === type.length && asciiText(blob.subarray(4, 4 + blob[3])) === type;
  });
}
