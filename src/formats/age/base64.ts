// Canonical base64 (RFC 4648). It uses tables, since all that it sees is public.

import { ascii, asciiText } from '../text.js';

const PAD = 0x3d;
const DIGITS = /* @__PURE__ */ ascii(
  'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/',
);
/** The value of each byte as a digit, or -1. */
const VALUES = /* @__PURE__ */ Int8Array.from({ length: 256 }, (_, byte) => DIGITS.indexOf(byte));

/** Writes `bytes[start..end]`, padded, at `text[at]`. Returns where the text ends. */
export function encode(
  bytes: Uint8Array,
  start: number,
  end: number,
  text: Uint8Array,
  at: number,
): number {
  for (let i = start; i < end; i += 3) {
    const count = end - i;
    const group =
      (bytes[i] << 16) | (count > 1 ? bytes[i + 1] << 8 : 0) | (count > 2 ? bytes[i + 2] : 0);
    text[at++] = DIGITS[group >> 18];
    text[at++] = DIGITS[(group >> 12) & 63];
    text[at++] = count > 1 ? DIGITS[(group >> 6) & 63] : PAD;
    text[at++] = count > 2 ? DIGITS[group & 63] : PAD;
  }
  return at;
}

/**
 * Writes what `text[start..end]` stands for at `bytes[at]`. Returns where the bytes end, or -1 if
 * `encode` could not have written that text.
 */
export function decode(
  text: Uint8Array,
  start: number,
  end: number,
  bytes: Uint8Array,
  at: number,
): number {
  if ((end - start) % 4 !== 0) return -1;
  for (let i = start; i < end; i += 4) {
    const pads = i + 4 < end || text[i + 3] !== PAD ? 0 : text[i + 2] === PAD ? 2 : 1;
    const group =
      (VALUES[text[i]] << 18) |
      (VALUES[text[i + 1]] << 12) |
      (pads < 2 ? VALUES[text[i + 2]] << 6 : 0) |
      (pads < 1 ? VALUES[text[i + 3]] : 0);
    const unusedBits = group & ((1 << (8 * pads)) - 1);
    if (group < 0 || unusedBits !== 0) return -1;
    bytes[at++] = group >> 16;
    if (pads < 2) bytes[at++] = group >> 8;
    if (pads < 1) bytes[at++] = group;
  }
  return at;
}

/** Without padding, as in the header. */
export function encodeUnpadded(bytes: Uint8Array): string {
  const text = new Uint8Array(Math.ceil(bytes.length / 3) * 4);
  encode(bytes, 0, bytes.length, text, 0);
  return asciiText(text).replace(/=+$/, '');
}

/** The `length` bytes for which `encodeUnpadded` gives `text`, if there are any. */
export function decodeUnpadded(text: string, length: number): Uint8Array | undefined {
  if (text.length !== Math.ceil((length * 4) / 3)) return undefined;
  const padded = ascii(text.padEnd(Math.ceil(length / 3) * 4, '='));
  const bytes = new Uint8Array(length);
  return decode(padded, 0, padded.length, bytes, 0) === length ? bytes : undefined;
}
