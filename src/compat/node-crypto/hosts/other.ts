// Browsers, workerd and React Native.

import { utf8toStringLoose } from '@exodus/bytes/utf8.js';
import { bytesToBase64, bytesToBase64url } from '../../../api/text/base64.js';
import { bytesToHex } from '../../../api/text/hex.js';
import { utf8ToBytes } from '../../../api/utf8.js';
import { readBase64, readHex } from '../digits.js';
import { HoldingWriter } from '../writer.js';
import type { EncodingName, Host } from './types.js';

// Node's latin1, ascii and utf16le are plain code units, which no text library gives: it keeps the
// low bits of any character, and passes a lone surrogate through.

/** As many as any host lets a call have arguments. */
const BATCH_UNITS = 4096;

function toCodeUnits(text: string, width: 1 | 2): Uint8Array {
  const bytes = new Uint8Array(width * text.length);
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    bytes[width * i] = unit;
    if (width === 2) bytes[2 * i + 1] = unit >> 8;
  }
  return bytes;
}

function fromCodeUnits(count: number, unitAt: (index: number) => number): string {
  let text = '';
  for (let start = 0; start < count; start += BATCH_UNITS) {
    const units: number[] = [];
    for (let i = start; i < count && i < start + BATCH_UNITS; i++) units.push(unitAt(i));
    text += String.fromCharCode(...units);
  }
  return text;
}

const TO_BYTES: Record<EncodingName, (text: string) => Uint8Array> = {
  utf8: utf8ToBytes,
  hex: readHex,
  base64: readBase64,
  base64url: readBase64,
  latin1: (text) => toCodeUnits(text, 1),
  ascii: (text) => toCodeUnits(text, 1),
  utf16le: (text) => toCodeUnits(text, 2),
};

const TO_TEXT: Record<EncodingName, (bytes: Uint8Array) => string> = {
  utf8: utf8toStringLoose,
  hex: bytesToHex,
  base64: bytesToBase64,
  base64url: bytesToBase64url,
  latin1: (bytes) => fromCodeUnits(bytes.length, (i) => bytes[i]),
  ascii: (bytes) => fromCodeUnits(bytes.length, (i) => bytes[i] & 0x7f),
  utf16le: (bytes) =>
    fromCodeUnits(bytes.length >>> 1, (i) => bytes[2 * i] | (bytes[2 * i + 1] << 8)),
};

export const host: Host = {
  Stream: class {},
  toBytes: (text, encoding) => TO_BYTES[encoding](text),
  textWriter: (encoding) => new HoldingWriter(encoding, TO_TEXT[encoding]),
};
