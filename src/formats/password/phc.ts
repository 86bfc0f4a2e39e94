// Argon2 in the PHC string format:
//
//   $argon2id$v=19$m=65536,t=3,p=4$<salt>$<hash>
//
// The salt and the hash are unpadded base64. We write just that. We also read what others write: no
// version (which means 16), the parameters in another order, `data=`, and base64 with padding.
//
// The hash lets its holder test guesses, so it goes through the base64 that is meant for secrets.

import { base64ToBytes, bytesToBase64 } from '../../api/text/base64.js';
import { checkString } from '../../api/text/check.js';
import { EMPTY } from '../../base/bytes.js';
import { type CodedError, codedError, overLimit } from '../../base/errors.js';
import type { Argon2Name } from '../../engine/kernels/kdf.js';
import type { Costs } from './costs.js';
import { whatElse } from './others.js';

export interface StoredHash extends Costs {
  readonly name: Argon2Name;
  readonly version: number;
  /** Argon2's associated data. */
  readonly data: Uint8Array;
  readonly salt: Uint8Array;
  readonly hash: Uint8Array;
}

const MOST_CHARACTERS = 1024;
const LEAST_SALT_BYTES = 8;
/** The 80 bits below which the format advises against verifying. */
const LEAST_HASH_BYTES = 10;

export function formatPhc({ m, t, p }: Costs, salt: Uint8Array, hash: Uint8Array): string {
  return `$argon2id$v=19$m=${m},t=${t},p=${p}$${unpadded(salt)}$${unpadded(hash)}`;
}

function unpadded(bytes: Uint8Array): string {
  return bytesToBase64(bytes).slice(0, Math.ceil((bytes.length * 4) / 3));
}

/** The costs are valid for Argon2, and may yet be far too high to run. */
export function parsePhc(stored: unknown): StoredHash {
  const text = withoutFilling(checkString(stored, 'stored'));
  const [before, name, ...fields] = text.split('$');
  if (before !== '' || (name !== 'argon2id' && name !== 'argon2i' && name !== 'argon2d')) {
    throw codedError('ERR_FORMAT', `"stored" is not an Argon2 hash: ${whatElse(text)}`);
  }
  if (/\s/.test(text)) throw malformed('it has a space or a line break inside');
  const version = fields[0]?.startsWith('v=') ? versionIn(fields.shift()) : 16;
  if (fields.length < 3) throw malformed('it is cut short. Is its column wide enough?');
  if (fields.length > 3) throw malformed('it has too many fields');
  return {
    name,
    version,
    ...parametersIn(fields[0]),
    salt: bytesIn(fields[1], 'salt', LEAST_SALT_BYTES),
    hash: bytesIn(fields[2], 'hash', LEAST_HASH_BYTES),
  };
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

function versionIn(field: string | undefined): number {
  if (field === 'v=19') return 19;
  if (field === 'v=16') return 16;
  throw malformed('its version is neither 16 nor 19');
}

function parametersIn(field: string): Costs & { data: Uint8Array } {
  const values = new Map<string, string>();
  for (const parameter of field.split(',')) {
    const [, name, value] = /^(m|t|p|data|keyid)=(.*)$/.exec(parameter) ?? [];
    if (!name || values.has(name)) throw malformed('a parameter is unknown or repeated');
    if (name === 'keyid') throw malformed('it names a secret key, which only argon2id() can take');
    values.set(name, value);
  }
  const [m, t, p] = ['m', 't', 'p'].map((name) => {
    const digits = values.get(name) ?? '';
    if (!/^[1-9]\d*$/.test(digits)) throw malformed(`its "${name}" is not a positive integer`);
    return Number(digits);
  });
  if (m < 8 * p) throw malformed('its "m" is less than 8 times its "p"');
  const data = values.get('data');
  return { m, t, p, data: data ? bytesIn(data, 'data', 0) : EMPTY };
}

function bytesIn(field: string, name: string, least: number): Uint8Array {
  let bytes: Uint8Array;
  try {
    bytes = base64ToBytes(field);
  } catch {
    throw malformed(`its ${name} is not base64, or is cut short`);
  }
  if (bytes.length < least)
    throw malformed(`its ${name} has under ${least} bytes. Is it cut short?`);
  return bytes;
}

function malformed(cause: string): CodedError {
  return codedError('ERR_FORMAT', `"stored" is an Argon2 hash that cannot be read: ${cause}`);
}
