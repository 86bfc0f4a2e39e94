// Canonical base64 (RFC 4648), as the age specification demands: one text for any bytes. Headers and
// armor are public, so the library's tables do no harm. `api/text/base64.ts` is for secrets, and
// takes many spellings.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';

/** The bytes for which `text` is the one encoding, with or without `padding`, if there are any. */
export function decode(text: string, padding: boolean): Uint8Array | undefined {
  try {
    return fromBase64(text, { padding });
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** As in the header. */
export function encodeUnpadded(bytes: Uint8Array): string {
  return toBase64(bytes, { padding: false });
}

/** The `length` bytes for which `encodeUnpadded` gives `text`, if there are any. */
export function decodeUnpadded(text: string, length: number): Uint8Array | undefined {
  const bytes = decode(text, false);
  return bytes?.length === length ? bytes : undefined;
}
