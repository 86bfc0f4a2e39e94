// GCM (SP 800-38D, section 7) and GCM-SIV (RFC 8452, section 4).

import { COUNT_FIRST_WORD, COUNT_LAST_WORD, KEY_AT, NONCE_AT } from '../../engine/abi.js';
import type { PortableCipher } from '../driver.js';
import { bytes, doublesAt, view } from '../memory.js';
import { encryptBlocks } from './blocks.js';
import { xorCounter } from './counter.js';
import { aesKernel } from './kernel.js';
import { stateWords } from './planes.js';
import { hashBlocks, setHashKey, writeHash } from './polyval.js';
import { expandNarrow } from './schedule.js';
import {
  BATCH_AT,
  CHAIN_AT,
  COUNTS_AT,
  copyBlock,
  HELD_AT,
  ROUNDS,
  wipeBeyondKey,
  xorInto,
} from './state.js';

const words = /* @__PURE__ */ stateWords();
const lengths = /* @__PURE__ */ doublesAt(COUNTS_AT, 2);
const AAD = 0;
const TEXT = 1;

function hash(part: number, at: number, length: number, isGhash: boolean): void {
  lengths[part] += length;
  hashBlocks(at, length, isGhash);
}

/** Takes in the two lengths, in bits, and writes the hash at `at`. */
function finishHash(at: number, isGhash: boolean): void {
  for (let part = AAD; part <= TEXT; part++) {
    view.setUint32(at + 8 * part + (isGhash ? 4 : 0), lengths[part] << 3, !isGhash);
    view.setUint32(at + 8 * part + (isGhash ? 0 : 4), lengths[part] / 2 ** 29, !isGhash);
  }
  hashBlocks(at, 16, isGhash);
  writeHash(at, isGhash);
}

/** The held block is J0. A nonce of 16 bytes is J0 itself. */
export const gcm: PortableCipher = /* @__PURE__ */ aesKernel({
  setKey({ keyLength }) {
    expandNarrow(KEY_AT, keyLength);
    encryptBlocks(HELD_AT, 16);
    setHashKey(HELD_AT, true);
    wipeBeyondKey();
  },
  start({ nonceLength }) {
    copyBlock(CHAIN_AT, NONCE_AT);
    if (nonceLength === 12) view.setInt32(CHAIN_AT + 12, 1);
    copyBlock(HELD_AT, CHAIN_AT);
    view.setInt32(CHAIN_AT + 12, view.getInt32(CHAIN_AT + 12) + 1);
  },
  absorb: (at, length) => hash(AAD, at, length, true),
  encrypt(at, length) {
    xorCounter(at, length, COUNT_LAST_WORD);
    hash(TEXT, at, length, true);
  },
  decrypt(at, length) {
    hash(TEXT, at, length, true);
    xorCounter(at, length, COUNT_LAST_WORD);
  },
  finish(at) {
    finishHash(at, true);
    encryptBlocks(HELD_AT, 16);
    xorInto(at, HELD_AT, 16);
  },
});

function countFromTag(tagAt: number): void {
  copyBlock(CHAIN_AT, tagAt);
  bytes[CHAIN_AT + 15] |= 0x80;
}

/** The held block is the nonce. */
export const gcmSiv: PortableCipher = /* @__PURE__ */ aesKernel({
  start(_, tagAt) {
    // The first halves of numbered blocks make the hash key and then the message's AES key.
    const keyLength = 4 * (words[ROUNDS] - 6);
    const count = 2 + keyLength / 8;
    for (let i = 0; i < count; i++) {
      view.setInt32(BATCH_AT + 16 * i, i, true);
      copyBlock(BATCH_AT + 16 * i + 4, NONCE_AT);
    }
    encryptBlocks(BATCH_AT, 16 * count);
    for (let i = 1; i < count; i++) copyBlock(BATCH_AT + 8 * i, BATCH_AT + 16 * i);
    setHashKey(BATCH_AT, false);
    expandNarrow(BATCH_AT + 16, keyLength);
    copyBlock(HELD_AT, NONCE_AT);
    countFromTag(tagAt);
  },
  absorb: (at, length) => hash(AAD, at, length, false),
  authenticate: (at, length) => hash(TEXT, at, length, false),
  decrypt(at, length) {
    xorCounter(at, length, COUNT_FIRST_WORD);
    hash(TEXT, at, length, false);
  },
  finish(at) {
    finishHash(at, false);
    xorInto(at, HELD_AT, 12);
    bytes[at + 15] &= 0x7f;
    encryptBlocks(at, 16);
    countFromTag(at);
  },
  xor: (at, length) => xorCounter(at, length, COUNT_FIRST_WORD),
});
