// A cipher reads its caller's key at each call, because a copy would outlive the caller's wiping.
// It keeps a checksum instead, so that it never runs under a key that was wiped or overwritten.

import { isBytes } from '../base/bytes.js';
import { codedError } from '../base/errors.js';
import { checkBytes } from './check.js';

/**
 * FNV-1a's step over whole words, in time that depends on the length alone. It guards against
 * slips and not against attack. The result has 30 bits, which no JavaScript engine has to box.
 */
export function checksumOf(key: unknown): number {
  // A `CryptoKey` cannot change.
  if (!isBytes(key)) return 0;
  const { length } = key;
  let sum = length;
  for (let i = 0; i < length; i += 4) {
    const word = key[i] | (key[i + 1] << 8) | (key[i + 2] << 16) | (key[i + 3] << 24);
    sum = Math.imul(sum ^ word, 0x01000193);
  }
  return sum >>> 2;
}

export function checkUnchanged(key: unknown, checksum: number): void {
  if (checksumOf(key) === checksum) return;
  checkBytes(key, 'key');
  const message =
    '"key" was wiped or changed after the cipher was made: wipe it after its last use';
  throw codedError('ERR_INPUT_CHANGED', message);
}
