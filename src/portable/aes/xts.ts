// XTS (IEEE 1619) on whole blocks. The nonce is the tweak, already encrypted.

import type { PortableCipher } from '../driver.js';
import { view } from '../memory.js';
import { decryptBlocks, encryptBlocks } from './blocks.js';
import { aesKernel } from './kernel.js';
import { BATCH_AT, BATCH_BYTES, CHAIN_AT, copyBlock, xorInto } from './state.js';

/** Multiplies the tweak, a little-endian polynomial, by x. */
function nextTweak(): void {
  let carry = (view.getInt8(CHAIN_AT + 15) >> 7) & 0x87;
  for (let at = CHAIN_AT; at < CHAIN_AT + 16; at += 4) {
    const word = view.getInt32(at, true);
    view.setInt32(at, (word << 1) ^ carry, true);
    carry = word >>> 31;
  }
}

function tweaked(cipher: typeof encryptBlocks, at: number, length: number): void {
  for (const end = at + length; at < end; at += BATCH_BYTES) {
    const size = Math.min(BATCH_BYTES, end - at);
    for (let i = 0; i < size; i += 16) {
      copyBlock(BATCH_AT + i, CHAIN_AT);
      nextTweak();
    }
    xorInto(at, BATCH_AT, size);
    cipher(at, size);
    xorInto(at, BATCH_AT, size);
  }
}

export const xtsEncrypt: PortableCipher = /* @__PURE__ */ aesKernel({
  encrypt: (at, length) => tweaked(encryptBlocks, at, length),
});

export const xtsDecrypt: PortableCipher = /* @__PURE__ */ aesKernel({
  decrypt: (at, length) => tweaked(decryptBlocks, at, length),
});
