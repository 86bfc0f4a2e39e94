// Text from bytes that come in pieces, cut where Node's `StringDecoder` cuts it.

import { copyOf, partOf } from '../../base/block.js';
import { EMPTY, wipe } from '../../base/bytes.js';
import type { EncodingName, TextWriter } from './hosts/types.js';

/** The bytes at the end that begin a sequence of UTF-8 and do not finish it. */
function unfinishedUtf8(bytes: Uint8Array): number {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    // One leading 1 marks a continuation, and 2 to 4 give the length of the sequence.
    const ones = Math.clz32(~(bytes[bytes.length - count] << 24));
    if (ones !== 1) return count < ones && ones <= 4 ? count : 0;
  }
  return 0;
}

/** Half a code unit, and a high surrogate before it. */
function unfinishedUtf16(bytes: Uint8Array): number {
  const odd = bytes.length % 2;
  const end = bytes.length - odd;
  return end > 0 && (bytes[end - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
}

function unfinished(bytes: Uint8Array, encoding: EncodingName): number {
  if (encoding === 'utf8') return unfinishedUtf8(bytes);
  if (encoding === 'utf16le') return unfinishedUtf16(bytes);
  return encoding === 'base64' || encoding === 'base64url' ? bytes.length % 3 : 0;
}

export class HoldingWriter implements TextWriter {
  readonly #encoding: EncodingName;
  readonly #toText: (bytes: Uint8Array) => string;
  #held = EMPTY;

  constructor(encoding: EncodingName, toText: (bytes: Uint8Array) => string) {
    this.#encoding = encoding;
    this.#toText = toText;
  }

  write(bytes: Uint8Array): string {
    return this.#take(bytes, false);
  }

  end(bytes: Uint8Array): string {
    return this.#take(bytes, true);
  }

  #take(bytes: Uint8Array, isLast: boolean): string {
    const held = this.#held;
    let all = bytes;
    if (held.length > 0) {
      all = copyOf(held, 0, held.length + bytes.length);
      all.set(bytes, held.length);
      wipe(held);
    }
    const end = all.length - (isLast ? 0 : unfinished(all, this.#encoding));
    this.#held = end < all.length ? copyOf(all, end, all.length - end) : EMPTY;
    const text = this.#toText(partOf(all, 0, end));
    if (all !== bytes) all.fill(0);
    return text;
  }
}
