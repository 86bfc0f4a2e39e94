// A ring's strings as UTF-8. Most are short and ASCII, and over those the host's encoder or decoder
// takes as long as sealing them does, so they are copied character by character.

import { utf8toString } from '@exodus/bytes/utf8.js';
import { checkBytes } from '../../api/check.js';
import { EMPTY, isBytes } from '../../base/bytes.js';
import { codedError, wrongValue } from '../../base/errors.js';
import { bytesOf } from '../text.js';

/** Up to here V8 keeps an array on its own heap, where it is quick to make. */
const SHORT = 64;

/** New bytes for a string, which is not normalised, or for bytes. */
export function exactBytes(value: unknown, name: string): Uint8Array {
  return shortAscii(value) ?? bytesOf(value, name);
}

/** A context as associated data: bytes as they are, or the UTF-8 of a string. */
export function associatedData(context: unknown): Uint8Array {
  if (context == null) return EMPTY;
  if (isBytes(context)) return checkBytes(context, 'context');
  return exactBytes(context, 'context');
}

/** A label that keeps things apart. An empty one is most likely a missing value, shared by many. */
export function requiredLabel(label: unknown, name: string): Uint8Array {
  const bytes = exactBytes(label, name);
  if (bytes.length === 0) throw wrongValue(name, 'at least 1 byte', 0);
  return bytes;
}

/** Exact, unlike `bytesToUtf8`: nothing is replaced, and a byte-order mark stays. */
export function textOf(data: Uint8Array): string {
  if (isShortAscii(data)) return Reflect.apply(String.fromCharCode, undefined, data);
  try {
    return utf8toString(data);
  } catch {
    const message = 'the token is authentic, but holds no UTF-8: use open(base64ToBytes(token))';
    throw codedError('ERR_FORMAT', message);
  }
}

function shortAscii(text: unknown): Uint8Array | undefined {
  if (typeof text !== 'string' || text.length > SHORT) return undefined;
  const bytes = new Uint8Array(text.length);
  let all = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[i] = code;
    all |= code;
  }
  if (all < 0x80) return bytes;
  bytes.fill(0);
  return undefined;
}

function isShortAscii(data: Uint8Array): boolean {
  if (data.length > SHORT) return false;
  let all = 0;
  for (let i = 0; i < data.length; i++) all |= data[i];
  return all < 0x80;
}
