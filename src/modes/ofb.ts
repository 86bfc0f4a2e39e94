// OFB (SP 800-38A, section 6.4). Its keystream is the CBC encryption of zeros.

import { copyOf } from '../base/block.js';
import { wipe } from '../base/bytes.js';
import { ENCRYPT } from '../engine/abi.js';
import { AES, CBC_ENCRYPT } from '../engine/kernels/aes.js';
import type { Mode } from '../engine/operation.js';
import { applying } from './parts.js';

const SLICE_BYTES = 16384;

const wordsOf = (bytes: Uint8Array, at: number): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset + at);

function xorSlice(input: Uint8Array, output: Uint8Array, at: number, keystream: Uint8Array): void {
  const size = Math.min(SLICE_BYTES, input.length - at);
  let i = 0;
  // For less, making the views costs more than they save.
  if (size >= 512) {
    const [from, to, key] = [wordsOf(input, at), wordsOf(output, at), wordsOf(keystream, 0)];
    for (; i <= size - 4; i += 4)
      to.setInt32(i, from.getInt32(i, true) ^ key.getInt32(i, true), true);
  }
  for (; i < size; i++) output[at + i] = input[at + i] ^ keystream[i];
}

export const OFB: Mode = {
  family: AES,
  *plan(op) {
    const { input, output } = op;
    const { length } = input;
    const chain = copyOf(op.nonce, 0, 16);
    const keystream = new Uint8Array(Math.min(SLICE_BYTES, 16 * Math.ceil(length / 16)));
    try {
      for (let at = 0; at < length; at += SLICE_BYTES) {
        yield applying(CBC_ENCRYPT, ENCRYPT, op, chain, keystream.fill(0), keystream, chain);
        xorSlice(input, output, at, keystream);
      }
      return true;
    } finally {
      wipe(chain);
      keystream.fill(0);
    }
  },
};
