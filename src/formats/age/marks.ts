// The text by which age files are known, and that of other things that arrive in their place.

import { type CodedError, codedError } from '../../base/errors.js';

export const VERSION_PREFIX = 'age-encryption.org/';
export const ARMOR_BEGIN = '-----BEGIN AGE ENCRYPTED FILE-----';
export const ARMOR_END = '-----END AGE ENCRYPTED FILE-----';

export const POWERSHELL_ADVICE =
  'It cannot be repaired: encrypt again, and write with -o (or -a, with a passphrase)';

/** Whether a file that starts with `text` is age's. It only ever chooses an error's words. */
export function looksLikeAge(text: string): boolean {
  return text.startsWith(VERSION_PREFIX) || text.includes('-----BEGIN AGE ENCRYPTED');
}

/** The error for a file that starts with `text`, if that is "Salted__" as it is or in base64. */
export function saltedFault(text: string): CodedError | undefined {
  if (!/^\s*(Salted__|U2FsdGVkX1)/.test(text)) return undefined;
  const message =
    'the input is "Salted__" data from openssl enc or crypto-js: read it with "openssl enc -d", ' +
    'or with fleetcipher/compat/openssl-enc';
  return codedError('ERR_FORMAT', message);
}

export function notAge(): CodedError {
  const message = 'not an age file: it starts with neither an age header nor its armor';
  return codedError('ERR_FORMAT', message);
}
