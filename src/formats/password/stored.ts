// Tells which scheme a stored string has, and hands it to that reader.

import { checkString } from '../../api/text/check.js';
import { type CodedError, codedError, overLimit } from '../../base/errors.js';
import { readArgon2 } from './argon2.js';
import { readBcrypt } from './bcrypt.js';
import { readDjango } from './django.js';
import { damageTo, whatElse } from './others.js';
import type { StoredHash } from './scheme.js';

const MOST_CHARACTERS = 1024;

export function readStored(stored: unknown): StoredHash {
  const text = withoutFilling(checkString(stored, 'stored'));
  const damage = damageTo(text);
  if (damage) throw unreadable(damage);
  const [label, ...fields] = text.split('$');
  const [first = ''] = fields;
  if (label === '' && first.startsWith('argon2')) return readArgon2(fields);
  // The label is Spring Security's.
  if ((label === '' || label === '{bcrypt}') && /^2[a-z]?$/.test(first)) return readBcrypt(fields);
  const django = fields.length > 0 && readDjango(label, fields);
  if (django) return django;
  throw unreadable(whatElse(text));
}

/** A CHAR column fills with spaces, libsodium's buffer with zeros, and a file ends in a line break. */
function withoutFilling(text: string): string {
  if (text.length > MOST_CHARACTERS) {
    throw overLimit('stored', `${MOST_CHARACTERS} characters`, text.length);
  }
  let end = text.length;
  while (text[end - 1] === '\0') end--;
  return text.slice(0, end).trim();
}

function unreadable(cause: string): CodedError {
  return codedError('ERR_FORMAT', `"stored" is not a password hash that can be read: ${cause}`);
}
