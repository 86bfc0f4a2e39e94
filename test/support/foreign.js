// Data that other libraries stored.

import { createCipheriv, createHash, getCipherInfo, pbkdf2Sync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { concat, text } from './bytes.js';

export function foreignCase(name) {
  return JSON.parse(readFileSync(new URL(`../fixtures/foreign/${name}.json`, import.meta.url)));
}

/** What `openssl enc` writes, made with node:crypto. */
export function salted(password, data, salt, options = {}) {
  const { cipher = 'aes-256-cbc', digest = 'sha256', iterations } = options;
  const { keyLength, ivLength = 0 } = getCipherInfo(cipher);
  let derived = iterations ? pbkdf2Sync(password, salt, iterations, 48, digest) : Buffer.of();
  for (let last = Buffer.of(); derived.length < 48; derived = concat(derived, last)) {
    last = createHash(digest).update(last).update(password).update(salt).digest();
  }
  const iv = derived.subarray(keyLength, keyLength + ivLength);
  const encryptor = createCipheriv(cipher, derived.subarray(0, keyLength), iv);
  return concat(text('Salted__'), salt, encryptor.update(data), encryptor.final());
}
