// CCM (SP 800-38C): CBC-MAC over the nonce, the associated data and the plaintext, and then CTR.

import { addTo, copyOf } from '../base/block.js';
import { equal, wipe } from '../base/bytes.js';
import { FINISH } from '../engine/abi.js';
import { AES, CBC_ENCRYPT } from '../engine/kernels/aes.js';
import type { Mode, Operation } from '../engine/operation.js';
import { counting, expandForward, summing } from './parts.js';

/** Counter block 0 (appendix A.3). */
function firstCounter(nonce: Uint8Array): Uint8Array {
  const block = new Uint8Array(16);
  block[0] = 14 - nonce.length;
  block.set(nonce, 1);
  return block;
}

/** B0 and the block that starts with the length of the AAD (appendix A.2), and the AAD left over. */
function format({ nonce, aad, input, tagLength }: Operation): [Uint8Array, Uint8Array?] {
  const header = copyOf(firstCounter(nonce), 0, aad.length ? 32 : 16);
  header[0] |= (aad.length ? 0x40 : 0) | ((tagLength - 2) << 2);
  addTo(header, input.length, 0, 16);
  if (!aad.length) return [header];

  const prefixLength = aad.length < 0xff00 ? 2 : aad.length < 2 ** 32 ? 6 : 10;
  if (prefixLength > 2) header.set([0xff, prefixLength === 6 ? 0xfe : 0xff], 16);
  addTo(header, aad.length, 16, 16 + prefixLength);
  const room = 16 - prefixLength;
  header.set(copyOf(aad, 0, room), 16 + prefixLength);
  return aad.length > room ? [header, aad.subarray(room)] : [header];
}

export const CCM: Mode = {
  family: AES,
  expand: expandForward,
  *plan(op) {
    const isSealing = op.steps & FINISH;
    const tag = op.tag as Uint8Array;
    const counter = firstCounter(op.nonce);
    const mac = new Uint8Array(16);
    try {
      for (const part of format(op)) if (part) yield summing(CBC_ENCRYPT, op, part, mac, mac);
      if (isSealing) yield summing(CBC_ENCRYPT, op, op.input, mac, mac);
      counter[15] = 1;
      yield counting(op, counter, op.input, op.output);
      if (!isSealing) yield summing(CBC_ENCRYPT, op, op.output, mac, mac);
      counter[15] = 0;
      yield counting(op, counter, mac, mac);
      const computed = copyOf(mac, 0, tag.length);
      if (isSealing) tag.set(computed);
      const isAuthentic = equal(tag, computed);
      wipe(computed);
      return isAuthentic;
    } finally {
      wipe(mac);
    }
  },
};
