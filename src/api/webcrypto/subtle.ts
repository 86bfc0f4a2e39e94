// The calls that reach the host's `crypto.subtle`.

import { isBytes } from '../../base/bytes.js';
import { codedError } from '../../base/errors.js';
import { checkBytes } from '../check.js';
import type { Bytes } from '../types.js';

type Subtle = typeof globalThis.crypto.subtle;

/** Bytes, or a `CryptoKey`, spelled so that it needs neither the DOM's types nor Node's. */
export type WebKey = Uint8Array | Parameters<Subtle['encrypt']>[1];
export type Direction = 'encrypt' | 'decrypt';
type Crypt = (key: WebKey, keyParams: unknown, params: unknown, data: Uint8Array) => Promise<Bytes>;

/** `crypto.subtle`, or an error that says why there is none. */
export function getWebcryptoSubtle(): Subtle {
  const subtle = globalThis.crypto?.subtle;
  if (subtle) return subtle;
  throw codedError('ERR_ENGINE_UNAVAILABLE', 'crypto.subtle must be defined: browsers need HTTPS');
}

/** Copies all bytes before it waits for the key, since the caller may reuse them from then on. */
async function crypt(direction: Direction, ...[key, keyParams, params, data]: Parameters<Crypt>) {
  const subtle = getWebcryptoSubtle();
  const copies: Bytes[] = [];
  function snapshot(bytes: Uint8Array): Bytes {
    const copy = new Uint8Array(bytes);
    copies.push(copy);
    return copy;
  }
  try {
    const input = snapshot(checkBytes(data, 'data'));
    const algorithm: Algorithm & Record<string, unknown> = { ...(params as Algorithm) };
    for (const [name, value] of Object.entries(algorithm)) {
      if (isBytes(value)) algorithm[name] = snapshot(checkBytes(value, name));
    }
    const imported = isBytes(key)
      ? await subtle.importKey('raw', snapshot(key), keyParams as Algorithm, false, [direction])
      : key;
    return new Uint8Array(await subtle[direction](algorithm, imported, input));
  } finally {
    for (const copy of copies) copy.fill(0);
  }
}

/** The two calls that reach `crypto.subtle`. A host without it can replace them. */
export const utils: Record<Direction, Crypt> = {
  encrypt: (...args) => crypt('encrypt', ...args),
  decrypt: (...args) => crypt('decrypt', ...args),
};
