// Where bytes and digits are converted, and the ways between there and a string of ASCII. Whoever
// fills it wipes it.

import { utf8fromStringLoose, utf8toStringLoose } from '@exodus/bytes/utf8.js';

export const SCRATCH_BYTES = 32768;

const buffer = /* @__PURE__ */ new ArrayBuffer(SCRATCH_BYTES);
export const scratch: Uint8Array = /* @__PURE__ */ new Uint8Array(buffer);
export const scratchView: DataView = /* @__PURE__ */ new DataView(buffer);

/** A `Buffer` makes and reads a string in place, in half the time. */
const asBuffer = BUILD === 'node' ? /* @__PURE__ */ globalThis.Buffer?.from(buffer) : undefined;

/** Up to this many characters, a loop reads a string more quickly than the host does. */
const LOOPED_LENGTH = BUILD === 'node' ? 32 : 256;

export function startOfScratch(length: number): Uint8Array {
  return new Uint8Array(buffer, 0, length);
}

export function stringFromScratch(length: number): string {
  return asBuffer?.toString('latin1', 0, length) ?? utf8toStringLoose(startOfScratch(length));
}

/**
 * Writes no more bytes than `text` has characters. If one is not ASCII, this returns false, or
 * writes a byte that is not ASCII either.
 */
export function stringToScratch(text: string): boolean {
  const { length } = text;
  if (length <= LOOPED_LENGTH) {
    let bits = 0;
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(i);
      scratch[i] = code;
      bits |= code;
    }
    return bits < 128;
  }
  if (asBuffer) return asBuffer.write(text, 0, length) === length;
  const codes = new Uint8Array(utf8fromStringLoose(text, 'arraybuffer'));
  if (codes.length === length) scratch.set(codes);
  codes.fill(0);
  return codes.length === length;
}
