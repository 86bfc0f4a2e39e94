// Checks an HMAC that came from outside, as on a webhook.

import { EMPTY, equal, isBytes, wipe } from '../../base/bytes.js';
import { wrongType, wrongValue } from '../../base/errors.js';
import { digest } from '../../engine/hash.js';
import { checkBytes, checkNoSurplus } from '../check.js';
import { base64ToBytes } from '../text/base64.js';
import { hexToBytes } from '../text/hex.js';
import { utf8ToBytes } from '../utf8.js';
import { checkHash } from './hash.js';
import type { AnyHash } from './types.js';

/**
 * Whether `signature` is the whole HMAC of `data`, compared in constant time. It may be bytes, hex
 * or base64, and gives `false` if it is missing or malformed. Other strings stand for their UTF-8.
 *
 * @example
 * if (!verifyHmac(sha256, secret, rawBody, request.headers.get('x-signature'))) return refuse();
 */
export function verifyHmac(
  hash: AnyHash,
  key: Uint8Array | string,
  data: Uint8Array | string,
  signature: Uint8Array | string | null | undefined,
  ...surplus: []
): boolean {
  checkNoSurplus(surplus, 'verifyHmac(hash, key, data, signature)');
  const found = checkHash(hash);
  const message = bytesOf(data, 'data', 'the body as it was sent, in bytes or a string');
  const secret = bytesOf(key, 'key', 'Uint8Array or string');
  // An unset environment variable often ends as '', under which anyone could sign.
  if (secret.length === 0) throw wrongValue('key', 'at least 1 byte', 0);
  const expected = digest(found, secret, message, new Uint8Array(found.outputLen));
  const given = decode(signature, found.outputLen);
  const isAuthentic = given.length === expected.length && equal(expected, given);
  wipe(expected, secret === key ? EMPTY : secret);
  return isAuthentic;
}

function bytesOf(value: unknown, name: string, expected: string): Uint8Array {
  if (typeof value === 'string') return utf8ToBytes(value);
  if (!isBytes(value)) throw wrongType(name, expected, value);
  return checkBytes(value, name);
}

/** Empty for a malformed signature. Hex is the longer form, so the length tells the two apart. */
function decode(signature: unknown, digestLength: number): Uint8Array {
  if (isBytes(signature)) return signature;
  if (typeof signature !== 'string' || signature.length > 2 * digestLength) return EMPTY;
  try {
    return signature.length === 2 * digestLength ? hexToBytes(signature) : base64ToBytes(signature);
  } catch {
    return EMPTY;
  }
}
