// The coders as a kernel. It mirrors `crates/core/src/text/mod.rs`.

import type { PortableCipher } from '../driver.js';
import { bytes, view } from '../memory.js';
import { BASE64, BASE64URL, EITHER_BASE64 } from './base64.js';
import { HEX } from './hex.js';
import type { Coder } from './words.js';

let coder: Coder = HEX;

export const text: PortableCipher = {
  keyBytes: 0,
  stateBytes: 0,
  setKey({ option }) {
    coder = [HEX, BASE64, BASE64URL].find(({ alphabet }) => alphabet === option) ?? EITHER_BASE64;
  },
  encrypt: (at, length) => coder.encode(view, at, length),
  decrypt(at, length) {
    const areDigits = coder.decode(view, at, length);
    bytes.fill(0, at + (length / 8) * coder.bitsPerDigit, at + length);
    if (!areDigits) bytes[at + length - 1] = 0xff;
  },
};
