// Argument checks and messages that the AES subpaths share.

import { isBytes } from '../../base/bytes.js';
import { wrongType } from '../../base/errors.js';
import { checkNoSurplus, checkOptions, checkSized } from '../check.js';
import { MODE_HINTS } from './option-hints.js';

export const AES_KEY_LENGTHS: readonly number[] = [16, 24, 32];

// Applications match on noble's messages, so these hold those of its versions 1 and 2.
export const GCM_FORGED = 'aes-gcm: invalid tag (aes/gcm: invalid ghash tag)';
export const BAD_PADDING = 'aes: bad decrypt (aes/pcks5: wrong padding)';

export function checkAesKey(key: unknown): Uint8Array {
  return checkSized(key, 'key', AES_KEY_LENGTHS);
}

export function checkBlock(block: unknown, name: string): Uint8Array {
  return checkSized(block, name, [16]);
}

/** The options in `rest`, the arguments after the key and any nonce of a mode without AAD. */
export function checkModeOptions<Options extends object>(
  rest: readonly unknown[],
  names: readonly string[],
): Partial<Options> {
  if (rest.length === 0) return {};
  const aad = rest.find(isBytes);
  if (aad) throw wrongType('aad', 'nothing', aad);
  checkNoSurplus(rest.slice(1), 'nothing after the options');
  return checkOptions(rest[0] as Options, names, MODE_HINTS);
}
