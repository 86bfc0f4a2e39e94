// Text as UTF-8, with the results of `TextEncoder` and `TextDecoder` on hosts that lack them too.
// A bundler drops @exodus/bytes only with this whole file, so nothing else belongs in it.

import { utf8fromStringLoose, utf8toStringLoose } from '@exodus/bytes/utf8.js';
import { EMPTY } from '../base/bytes.js';
import { wrongType } from '../base/errors.js';
import { checkNoSurplusButIndex } from './check.js';
import type { Bytes } from './types.js';

/** A lone surrogate becomes U+FFFD. */
export function utf8ToBytes(text: string, ...surplus: []): Bytes {
  checkNoSurplusButIndex(surplus, 'utf8ToBytes(text)');
  if (typeof text !== 'string') throw wrongType('text', 'string', text);
  // By way of the buffer, since under a test runner the host's encoder belongs to another realm.
  return new Uint8Array(utf8fromStringLoose(text, 'arraybuffer'));
}

/** A malformed sequence becomes U+FFFD, and a byte-order mark at the start is dropped. */
export function bytesToUtf8(bytes: Uint8Array, ...surplus: []): string {
  checkNoSurplusButIndex(surplus, 'bytesToUtf8(bytes)');
  const text = utf8toStringLoose(bytesIn(bytes));
  return text[0] === '\ufeff' ? text.slice(1) : text;
}

/** noble takes all that `TextDecoder` does: any view, a buffer, or nothing. */
function bytesIn(source: unknown = EMPTY): Uint8Array {
  if (source instanceof Uint8Array) return source;
  if (ArrayBuffer.isView(source)) {
    const { buffer, byteOffset, byteLength } = source;
    return byteLength ? new Uint8Array(buffer, byteOffset, byteLength) : EMPTY;
  }
  if (!{}.toString.call(source).endsWith('ArrayBuffer]')) {
    throw wrongType('bytes', 'Uint8Array', source);
  }
  const buffer = source as ArrayBuffer;
  return buffer.byteLength ? new Uint8Array(buffer) : EMPTY;
}
