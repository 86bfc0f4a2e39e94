// OFB (SP 800-38A, section 6.4). Its keystream is the CBC encryption of zeros.

import { copyOf } from '../base/block.js';
import { ENCRYPT } from '../base/frame.js';
import { CBC_ENCRYPT } from '../engine/families/aes.js';
import type { Mode } from '../engine/operation.js';
import { applying, wipe } from './parts.js';

const SLICE_BYTES = 16384;

export const OFB: Mode = {
  *plan(op) {
    const { input, output } = op;
    const { length } = input;
    const chain = copyOf(op.nonce, 0, 16);
    const keystream = new Uint8Array(Math.min(SLICE_BYTES, 16 * Math.ceil(length / 16)));
    try {
      for (let at = 0; at < length; at += SLICE_BYTES) {
        yield applying(CBC_ENCRYPT, ENCRYPT, op, chain, keystream.fill(0), keystream, chain);
        const size = Math.min(SLICE_BYTES, length - at);
        for (let i = 0; i < size; i++) output[at + i] = input[at + i] ^ keystream[i];
      }
      return true;
    } finally {
      wipe(chain);
      keystream.fill(0);
    }
  },
};
