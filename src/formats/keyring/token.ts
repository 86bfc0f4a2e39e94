// A token is a message in unpadded base64url. Only that one spelling is read, so that a token which
// an application has revoked cannot come back in another.

import { tryBase64url } from '../../api/text/base64.js';
import { checkString } from '../../api/text/check.js';
import { type CodedError, codedError, overLimit } from '../../base/errors.js';
import { OVERHEAD } from './message.js';

/** 64 MiB, so that a token is well within the longest string of every host. */
const MOST_CONTENT_BYTES = 0x4000000;

/** Refuses to make a token that would be too long to read. */
export function checkContentLength(length: number, name: string): void {
  if (length > MOST_CONTENT_BYTES) throw overLimit(name, `${MOST_CONTENT_BYTES} bytes`, length);
}

/** The message, if `token` is the spelling of one with at most `mostBytes` of content. */
export function tryToDecodeToken(
  token: string,
  mostBytes: number = MOST_CONTENT_BYTES,
): Uint8Array | undefined {
  const most = Math.ceil(((mostBytes + OVERHEAD) * 4) / 3);
  if (token.length > most) throw overLimit('token', `${most} characters`, token.length);
  return tryBase64url(token);
}

export function decodeToken(token: unknown, mostBytes?: number): Uint8Array {
  const text = checkString(token, 'token');
  const message = tryToDecodeToken(text, mostBytes);
  if (!message) throw notAToken(text);
  return message;
}

function notAToken(token: string): CodedError {
  let cause = 'it is cut short or changed';
  if (/\s/.test(token)) cause = 'it has spaces or line breaks';
  else if (/[^\w+/=-]/.test(token)) cause = 'it has other characters, such as quotes or % escapes';
  else if (/[+/=]/.test(token)) cause = 'it has "+", "/" or "=". Use open(base64ToBytes(text))';
  return codedError('ERR_FORMAT', `the token is not unpadded base64url: ${cause}`);
}
