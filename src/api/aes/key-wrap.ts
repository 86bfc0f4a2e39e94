// The lengths and initial values of KW (RFC 3394) and KWP (RFC 5649).

import { addTo } from '../../base/block.js';
import { EMPTY, equal, viewOf } from '../../base/bytes.js';
import { overLimit, wrongValue } from '../../base/errors.js';
import { DECRYPT, ENCRYPT, FINISH, KEY, VERIFY } from '../../engine/abi.js';
import { type Mode, type Operation, operation } from '../../engine/operation.js';
import { unwrap, WRAP } from '../../modes/key-wrap.js';
import { outputFor } from '../check.js';
import type { Bytes } from '../types.js';
import { type Call, defineCipher, type Job, notUnwrapped } from './cipher.js';

function wrapping(key: Uint8Array, a: Uint8Array, data: Uint8Array, output: Uint8Array): Job {
  const op = operation(WRAP, KEY | ENCRYPT | FINISH, key, a, data, output);
  op.tagLength = 8;
  return { op };
}

function unwrapping(mode: Mode, { key, data, output }: Call, shortest: number): Operation {
  if (data.length < shortest || data.length % 8) throw notUnwrapped();
  const halves = outputFor(data.length - 8, output);
  const op = operation(mode, KEY | DECRYPT | VERIFY, key, EMPTY, data, halves);
  op.tagLength = 8;
  return op;
}

/** A nonce of 8 bytes takes the place of the default initial value. */
export function prepareKw(call: Call): Job {
  const { length } = call.data;
  const initial = call.nonce.length ? call.nonce : new Uint8Array(8).fill(0xa6);
  if (!call.isEncrypting) {
    const mode = unwrap((a) => equal(a, initial));
    return { op: unwrapping(mode, call, 24) };
  }
  if (length < 16 || length % 8) {
    throw wrongValue('data', 'a multiple of 8 bytes from 16 (aeskwp takes any length)', length);
  }
  return wrapping(call.key, initial, call.data, outputFor(length + 8, call.output));
}

/** The alternative initial value: a constant, and the length of the data. */
function initialFor(length: number, constant: Uint8Array): Uint8Array {
  const initial = new Uint8Array(8);
  initial.set(constant.length ? constant : [0xa6, 0x59, 0x59, 0xa6]);
  addTo(initial, length, 4);
  return initial;
}

/** The three checks of RFC 5649, section 3, without a branch. Gives the length, or 0 for a failure. */
function unpaddedLength(a: Uint8Array, halves: Uint8Array, constant: Uint8Array): number {
  const { length } = halves;
  // The padding that the low bits of the claimed length imply. The whole claim is compared below.
  const padding = -a[7] & 7;
  const expected = initialFor(length - 8, constant);
  let wrong = length > 2 ** 32 ? 1 : 0;
  for (let i = 7, carry = 8 - padding; i >= 0; i--) {
    carry += expected[i];
    wrong |= a[i] ^ (carry & 0xff);
    carry >>= 8;
    wrong |= ((i - padding) >> 31) & halves[length - 1 - i];
  }
  return wrong ? 0 : length - padding;
}

/** A nonce of 4 bytes takes the place of the constant in the initial value. */
export function prepareKwp(call: Call): Job {
  const { key, nonce, data, output } = call;
  let { length } = data;
  if (call.isEncrypting) {
    if (length === 0) throw wrongValue('data', 'at least 1 byte', 0);
    if (length >= 2 ** 32) throw overLimit('data', '2^32 - 1 bytes', length);
    const result = outputFor(8 + 8 * Math.ceil(length / 8), output);
    return wrapping(key, initialFor(length, nonce), data, result);
  }
  const mode = unwrap((a, halves) => {
    length = unpaddedLength(a, halves, nonce);
    return length > 0;
  });
  const op = unwrapping(mode, call, 16);
  return {
    op,
    finish() {
      const padded = op.output as Bytes;
      if (length === padded.length) return padded;
      if (output) return viewOf(padded, 0, length) as Bytes;
      const result = padded.slice(0, length);
      padded.fill(0);
      return result;
    },
  };
}

export function defineKw<Factory>(): Factory {
  return defineCipher({ blockSize: 8 }, () => prepareKw);
}

export function defineKwp<Factory>(): Factory {
  return defineCipher({ blockSize: 8 }, () => prepareKwp);
}
