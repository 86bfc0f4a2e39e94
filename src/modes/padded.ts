// PKCS#7 padding (RFC 5652, section 6.3) for ECB and CBC.

import { copyOf } from '../base/block.js';
import { ENCRYPT } from '../engine/abi.js';
import type { Kernel, Mode } from '../engine/operation.js';
import { applying } from './parts.js';

/** The bytes after the whole blocks of `data`, padded to a block. */
export function paddedTail(data: Uint8Array): Uint8Array {
  const used = data.length % 16;
  return copyOf(data, data.length - used, 16).fill(16 - used, used);
}

/** How many of the bytes before `end` are padding, or 0 if there is none. No branch is on them. */
export function paddingLength(bytes: Uint8Array, end = 16): number {
  const length = bytes[end - 1];
  let wrong = (16 - length) >> 31;
  for (let i = 0; i < 16; i++) wrong |= ((i - length) >> 31) & (bytes[end - 1 - i] ^ length);
  return length & ~((wrong | -wrong) >> 31);
}

/** Encrypts whole blocks, and then the padded tail into the attached tag. */
export function withTail(kernel: Kernel, tail: Uint8Array): Mode {
  return {
    family: kernel.family,
    *plan(op) {
      const { nonce, input, output } = op;
      yield applying(kernel, ENCRYPT, op, nonce, input, output);
      const chain = nonce.length ? copyOf(output, output.length - 16, 16) : nonce;
      yield applying(kernel, ENCRYPT, op, chain, tail, op.tag as Uint8Array);
      return true;
    },
  };
}
