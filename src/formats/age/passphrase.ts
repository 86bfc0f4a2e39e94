// A passphrase, and the slips that people make with one.
//
// Only a passphrase that may have a slip is made into a string, which can be neither wiped nor
// searched in constant time. The tests that select it take a time that depends on its length alone.

import { fromBech32 } from '@exodus/bytes/bech32.js';
import { utf8toStringLoose } from '@exodus/bytes/utf8.js';
import { equal } from '../../base/bytes.js';
import { codedError, wrongValue } from '../../base/errors.js';
import { ascii, asciiText, bytesOf } from '../text.js';
import { decode } from './base64.js';

/** Gives a passphrase, which is wiped after use. It is not called for a file that cannot open. */
export interface PassphraseSource {
  (): Promise<Uint8Array>;
  /** The passphrase, if it is known before it is asked for. */
  readonly held?: Uint8Array;
}

/** A copy of the passphrase's bytes. */
export function checkPassphrase(passphrase: unknown): Uint8Array {
  const bytes = bytesOf(passphrase, 'passphrase');
  if (bytes.length === 0) throw wrongValue('passphrase', 'at least one character', 'none');
  return bytes;
}

/** Copies the passphrase at once. */
export function givenPassphrase(passphrase: unknown): PassphraseSource {
  const held = checkPassphrase(passphrase);
  return Object.assign(async () => held, { held });
}

/** What a passphrase has that looks the same as what a keyboard gives, and is not. */
export function oddSpelling(passphrase: Uint8Array): string | undefined {
  if (passphrase.reduce((bits, byte) => bits | byte, 0) < 0x80) return undefined;
  const text = utf8toStringLoose(passphrase);
  // Bytes that are not text are not typed.
  if (text.includes('\ufffd')) return undefined;
  const oddities = [
    text.normalize('NFC') !== text && 'decomposed accents (Unicode NFD)',
    /[\xa0\u2007\u202f]/.test(text) && 'no-break spaces',
  ].filter(Boolean);
  if (oddities.length === 0) return undefined;
  return `${oddities.join(' and ')}, which look like what a keyboard types but are other bytes`;
}

/** Refuses, and wipes, a passphrase that is nothing but public keys and comments. */
export function refusePublicKey(passphrase: Uint8Array): void {
  if (!['age1', 'AGE1', 'AAAA'].some((mark) => contains(passphrase, ascii(mark)))) return;
  const lines = utf8toStringLoose(passphrase)
    .replace(/^(# )?public key: /gim, '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
  if (lines.length === 0 || !lines.every((line) => isAgeKey(line) || isSshKey(line))) return;
  passphrase.fill(0);
  const message =
    `the passphrase is an ${isAgeKey(lines[0]) ? 'age' : 'SSH'} public key, so anyone who knows ` +
    'that key could open the file: use a secret passphrase, or "age -r" to encrypt to the key';
  throw codedError('ERR_INVALID_ARGUMENT', message, RangeError);
}

function contains(bytes: Uint8Array, mark: Uint8Array): boolean {
  let count = 0;
  for (let at = 0; at + mark.length <= bytes.length; at++) {
    count += Number(equal(bytes.subarray(at, at + mark.length), mark));
  }
  return count > 0;
}

/** Bech32 under the prefix "age", or for other kinds of key "age1" and a name. */
function isAgeKey(line: string): boolean {
  if (!/^age1/i.test(line)) return false;
  try {
    fromBech32(line, line.length);
    return true;
  } catch {
    return false;
  }
}

/** A type, and base64 that starts with the same type (RFC 4253, section 6.6), maybe among others. */
function isSshKey(line: string): boolean {
  const words = line.split(/\s+/);
  return words.some((type, i) => {
    const blob = /^(ssh|ecdsa|sk)-/.test(type) && decode(words[i + 1] ?? '', true);
    return blob && blob[3] === type.length && asciiText(blob.subarray(4, 4 + blob[3])) === type;
  });
}
