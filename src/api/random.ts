import { codedError, explainGlobalScope } from '../base/errors.js';
import type { Family } from '../engine/backends/backend.js';
import { backendFor } from '../engine/backends/select.js';
import { checkInteger, checkNoSurplusButIndex } from './check.js';
import type { Bytes } from './types.js';

/** The most that `getRandomValues` fills in one call. */
const QUOTA = 65536;

/** React Native has no generator of its own. There the addon, if installed, asks the system. */
const RANDOM: Family = { wasm: undefined };

/**
 * Random bytes, straight from `crypto.getRandomValues`, or on React Native from the system. There
 * is no pool that a snapshot of the process could duplicate.
 *
 * @example
 * const nonce = randomBytes(24);
 */
export function randomBytes(bytesLength?: number | null, ...surplus: []): Bytes {
  checkNoSurplusButIndex(surplus, 'randomBytes(length)');
  return fillRandom(new Uint8Array(checkInteger(bytesLength ?? 32, 'bytesLength')));
}

export function fillRandom(bytes: Bytes): Bytes {
  if (BUILD === 'react-native' && backendFor(RANDOM).random?.(bytes)) return bytes;
  const { crypto } = globalThis;
  if (!crypto?.getRandomValues) {
    const message =
      'crypto.getRandomValues must be defined: this host needs a polyfill for it, or on React ' +
      'Native the package fleetcipher-react-native';
    throw codedError('ERR_ENGINE_UNAVAILABLE', message);
  }
  try {
    for (let at = 0; at < bytes.length; at += QUOTA) {
      crypto.getRandomValues(bytes.length > QUOTA ? bytes.subarray(at, at + QUOTA) : bytes);
    }
  } catch (error) {
    throw explainGlobalScope(error, 'random values');
  }
  return bytes;
}
