// The JSON form that the manual of crypto-js shows, with the ciphertext, the IV and the salt apart.

import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { checkBytes } from '../../api/check.js';
import { hexToBytes } from '../../api/text/hex.js';
import { BLOCK_BYTES } from '../../base/block.js';
import { isBytes } from '../../base/bytes.js';
import { type CodedError, codedError, overLimit, wrongType } from '../../base/errors.js';
import { SALT_BYTES } from './message.js';

export interface CryptoJSJson {
  /** The ciphertext, in base64. */
  ct: string;
  /** The IV, in hex. */
  iv?: string | null;
  /** The salt, in hex. */
  s: string;
}

interface Parts {
  readonly base64: string;
  readonly iv: Uint8Array | undefined;
  readonly salt: Uint8Array;
}

/** `JSON.parse` can take many times the memory of its text. */
const MOST_LENGTH = 2 ** 24;
/** The bytes of a file in which the opening brace is looked for. */
const START_BYTES = 256;

function notTheForm(why: string): CodedError {
  return codedError('ERR_FORMAT', `the input is not crypto-js's JSON form, { ct, iv, s }: ${why}`);
}

function hexField(value: unknown, name: string, length: number): Uint8Array {
  if (typeof value === 'string' && value.length === 2 * length && /^[\da-f]+$/i.test(value)) {
    return hexToBytes(value);
  }
  throw notTheForm(`"${name}" is not ${2 * length} hex digits`);
}

function partsOf({ ct, iv, s }: Record<string, unknown>): Parts {
  if (typeof ct !== 'string') throw notTheForm('"ct" is not a string');
  if (s == null) throw notTheForm('it has no "s". If a key made it, use fleetcipher/aes');
  const salt = hexField(s, 's', SALT_BYTES);
  return { base64: ct, iv: iv == null ? undefined : hexField(iv, 'iv', BLOCK_BYTES), salt };
}

function parse(json: string | Uint8Array): Record<string, unknown> {
  if (json.length > MOST_LENGTH) {
    throw overLimit('text', '16 MiB of JSON (parse more yourself, and pass that)', json.length);
  }
  try {
    return JSON.parse((isBytes(json) ? legacyHookDecode(json) : json).trim());
  } catch {
    throw notTheForm('it starts with "{", but is not JSON');
  }
}

/** Takes JSON, the bytes of its file, or the parsed object. Gives nothing for other text or bytes. */
export function readJsonForm(text: unknown): Parts | undefined {
  if (typeof text === 'string' || isBytes(text)) {
    const start = isBytes(text)
      ? legacyHookDecode(checkBytes(text, 'text').subarray(0, START_BYTES))
      : text;
    return /^\s*\{/.test(start) ? partsOf(parse(text)) : undefined;
  }
  if (typeof text === 'object' && text && 'ct' in text) return partsOf(text);
  throw wrongType('text', 'string, Uint8Array or { ct, iv, s }', text);
}
