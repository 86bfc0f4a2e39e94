// ECB, CBC, CFB and OFB (SP 800-38A, section 6), and CMAC (SP 800-38B).

import { double } from '../../base/block.js';
import type { PortableCipher } from '../driver.js';
import { bytes } from '../memory.js';
import { decryptBlocks, encryptBlocks } from './blocks.js';
import { aesKernel } from './kernel.js';
import { stateWords } from './planes.js';
import { BATCH_AT, BATCH_BYTES, CHAIN_AT, copyBlock, HELD_AT, SETTING, xorInto } from './state.js';

const words = /* @__PURE__ */ stateWords();

export const ecbEncrypt: PortableCipher = /* @__PURE__ */ aesKernel({ encrypt: encryptBlocks });
export const ecbDecrypt: PortableCipher = /* @__PURE__ */ aesKernel({ decrypt: decryptBlocks });

/** Takes up to a block, padded with zeros, into the chaining value. */
function chain(at: number, length: number): void {
  xorInto(CHAIN_AT, at, Math.min(16, length));
  encryptBlocks(CHAIN_AT, 16);
}

export const cbcEncrypt: PortableCipher = /* @__PURE__ */ aesKernel({
  authenticate(at, length) {
    for (let i = 0; i < length; i += 16) chain(at + i, length - i);
  },
  encrypt(at, length) {
    for (const end = at + length; at < end; at += 16) {
      chain(at, 16);
      copyBlock(at, CHAIN_AT);
    }
  },
});

// With the ciphertext in the batch, the blocks from `CHAIN_AT` on are each block's predecessor.

export const cbcDecrypt: PortableCipher = /* @__PURE__ */ aesKernel({
  decrypt(at, length) {
    for (const end = at + length; at < end; at += BATCH_BYTES) {
      const size = Math.min(BATCH_BYTES, end - at);
      bytes.copyWithin(BATCH_AT, at, at + size);
      decryptBlocks(at, size);
      xorInto(at, CHAIN_AT, size);
      copyBlock(CHAIN_AT, CHAIN_AT + size);
    }
  },
});

export const cfb: PortableCipher = /* @__PURE__ */ aesKernel({
  encrypt(at, length) {
    for (const end = at + length; at < end; at += 16) {
      encryptBlocks(CHAIN_AT, 16);
      xorInto(at, CHAIN_AT, Math.min(16, end - at));
      copyBlock(CHAIN_AT, at);
    }
  },
  decrypt(at, length) {
    for (const end = at + length; at < end; at += BATCH_BYTES) {
      const size = Math.min(BATCH_BYTES, end - at);
      bytes.copyWithin(BATCH_AT, at, at + size);
      encryptBlocks(CHAIN_AT, (size + 15) & ~15);
      xorInto(at, CHAIN_AT, size);
      copyBlock(CHAIN_AT, CHAIN_AT + size);
    }
  },
});

/** The chain is the latest block of keystream. */
function feedOutput(at: number, length: number): void {
  for (const end = at + length; at < end; at += 16) {
    encryptBlocks(CHAIN_AT, 16);
    xorInto(at, CHAIN_AT, Math.min(16, end - at));
  }
}

export const ofb: PortableCipher = /* @__PURE__ */ aesKernel({
  encrypt: feedOutput,
  decrypt: feedOutput,
});

function feedBytes(at: number, length: number, isEncrypting: boolean): void {
  for (const end = at + length; at < end; at++) {
    copyBlock(BATCH_AT, CHAIN_AT);
    encryptBlocks(BATCH_AT, 16);
    const input = bytes[at];
    bytes[at] ^= bytes[BATCH_AT];
    bytes[BATCH_AT] = isEncrypting ? bytes[at] : input;
    copyBlock(CHAIN_AT, CHAIN_AT + 1);
  }
}

export const cfb8: PortableCipher = /* @__PURE__ */ aesKernel({
  encrypt: (at, length) => feedBytes(at, length, true),
  decrypt: (at, length) => feedBytes(at, length, false),
});

/** The latest block is XORed into the chain but not yet encrypted. The setting is its length. */
export const cmac: PortableCipher = /* @__PURE__ */ aesKernel({
  authenticate(at, length) {
    for (const end = at + length; at < end; at += 16) {
      if (words[SETTING] > 0) encryptBlocks(CHAIN_AT, 16);
      words[SETTING] = Math.min(16, end - at);
      xorInto(CHAIN_AT, at, words[SETTING]);
    }
  },
  finish(at) {
    // The held block is still zero, and becomes the subkey.
    encryptBlocks(HELD_AT, 16);
    double(bytes, HELD_AT);
    if (words[SETTING] < 16) {
      double(bytes, HELD_AT);
      bytes[CHAIN_AT + words[SETTING]] ^= 0x80;
    }
    chain(HELD_AT, 16);
    copyBlock(at, CHAIN_AT);
  },
});
