import { codedError } from '../base/errors.js';
import { checkInteger } from './check.js';
import type { Bytes } from './types.js';

/** The most that `getRandomValues` fills in one call. */
const QUOTA = 65536;

/**
 * Random bytes, straight from `crypto.getRandomValues`. There is no pool that a snapshot of the
 * process could duplicate.
 *
 * @example
 * const nonce = randomBytes(24);
 */
export function randomBytes(bytesLength?: number | null): Bytes {
  return fillRandom(new Uint8Array(checkInteger(bytesLength ?? 32, 'bytesLength')));
}

export function fillRandom(bytes: Bytes): Bytes {
  const { crypto } = globalThis;
  if (!crypto?.getRandomValues) {
    const message = 'crypto.getRandomValues must be defined: this host needs a polyfill for it';
    throw codedError('ERR_ENGINE_UNAVAILABLE', message);
  }
  if (bytes.length <= QUOTA) crypto.getRandomValues(bytes);
  else for (let at = 0; at < bytes.length; at += QUOTA) fillRandom(bytes.subarray(at, at + QUOTA));
  return bytes;
}
