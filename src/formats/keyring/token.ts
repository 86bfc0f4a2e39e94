// A token is a message in unpadded base64url. Only that one spelling is read, so that a token which
// an application has revoked cannot come back in another. Messages are public, so tables do no harm.

import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import { type CodedError, codedError, overLimit } from '../../base/errors.js';
import { OVERHEAD } from './message.js';

/** 64 MiB, so that a token is well within the longest string of every host. */
const MOST_CONTENT_BYTES = 0x4000000;

/** Refuses to make a token that would be too long to read. */
export function checkContentLength(length: number, name: string): void {
  if (length > MOST_CONTENT_BYTES) throw overLimit(name, `${MOST_CONTENT_BYTES} bytes`, length);
}

export function encodeToken(message: Uint8Array): string {
  return toBase64url(message);
}

/** The message, if `token` is the spelling of one. */
export function tryToDecodeToken(token: string): Uint8Array | undefined {
  const most = Math.ceil(((MOST_CONTENT_BYTES + OVERHEAD) * 4) / 3);
  if (token.length > most) throw overLimit('token', `${most} characters`, token.length);
  try {
    return fromBase64url(token);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function decodeToken(token: string): Uint8Array {
  const message = tryToDecodeToken(token);
  if (!message) throw notAToken(token);
  return message;
}

function notAToken(token: string): CodedError {
  let cause = 'it is cut short or changed';
  if (/\s/.test(token)) cause = 'it has spaces or line breaks';
  else if (/[^\w+/=-]/.test(token)) cause = 'it has other characters, such as quotes or % escapes';
  else if (/[+/=]/.test(token)) cause = 'it has "+", "/" or "=". Use open(base64ToBytes(text))';
  return codedError('ERR_FORMAT', `the token is not unpadded base64url: ${cause}`);
}
