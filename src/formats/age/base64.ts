// Canonical base64 (RFC 4648), as the age specification demands: one text for any bytes.

import { bytesToBase64, tryBase64, tryUnpaddedBase64 } from '../../api/text/base64.js';

/** The bytes for which `text` is the one encoding, with or without `padding`, if there are any. */
export function decode(text: string, padding: boolean): Uint8Array | undefined {
  return padding ? tryBase64(text) : tryUnpaddedBase64(text);
}

/** As in the header. */
export function encodeUnpadded(bytes: Uint8Array): string {
  return bytesToBase64(bytes).replace(/=+$/, '');
}

/** The `length` bytes for which `encodeUnpadded` gives `text`, if there are any. */
export function decodeUnpadded(text: string, length: number): Uint8Array | undefined {
  const bytes = decode(text, false);
  return bytes?.length === length ? bytes : undefined;
}
