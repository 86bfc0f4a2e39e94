// One of the six passes of key wrapping (RFC 3394, section 2.2). The chain holds A and then R[i].

import type { Header } from '../../base/header.js';
import { NONCE_AT } from '../../engine/abi.js';
import type { PortableCipher } from '../driver.js';
import { bytes, doublesAt, view } from '../memory.js';
import { decryptBlocks, encryptBlocks } from './blocks.js';
import { aesKernel } from './kernel.js';
import { CHAIN_AT, COUNTS_AT, copyBlock } from './state.js';

const step = /* @__PURE__ */ doublesAt(COUNTS_AT, 1);

function start({ counterLow, counterHigh }: Header): void {
  copyBlock(CHAIN_AT, NONCE_AT);
  step[0] = counterHigh * 2 ** 32 + counterLow;
}

function addStep(t: number): void {
  view.setInt32(CHAIN_AT, view.getInt32(CHAIN_AT) ^ (t / 2 ** 32));
  view.setInt32(CHAIN_AT + 4, view.getInt32(CHAIN_AT + 4) ^ t);
}

function applyTo(cipher: typeof encryptBlocks, at: number): void {
  bytes.copyWithin(CHAIN_AT + 8, at, at + 8);
  cipher(CHAIN_AT, 16);
  bytes.copyWithin(at, CHAIN_AT + 8, CHAIN_AT + 16);
}

export const wrapPass: PortableCipher = /* @__PURE__ */ aesKernel({
  start,
  encrypt(at, length) {
    for (let i = 0; i < length; i += 8) {
      applyTo(encryptBlocks, at + i);
      addStep(step[0]++);
    }
  },
});

export const unwrapPass: PortableCipher = /* @__PURE__ */ aesKernel({
  start,
  decrypt(at, length) {
    for (let i = length - 8; i >= 0; i -= 8) {
      addStep(step[0]--);
      applyTo(decryptBlocks, at + i);
    }
  },
});
