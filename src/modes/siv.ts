// SIV (RFC 5297): the tag, made by S2V under the key's first half, is the counter for its second.

import { copyOf, double, xorBytes } from '../base/block.js';
import { equal, wipe } from '../base/bytes.js';
import { FINISH } from '../engine/abi.js';
import { AES, CBC_ENCRYPT, CMAC } from '../engine/kernels/aes.js';
import type { Mode, Operation, Plan } from '../engine/operation.js';
import { counting, freshKey, type Keyed, summing } from './parts.js';

/** Section 2.4, with the plaintext as the last string. Writes the result to `v`. */
function* s2v(
  key: Keyed,
  strings: readonly Uint8Array[],
  text: Uint8Array,
  v: Uint8Array,
): Generator<Operation, void, boolean> {
  const d = new Uint8Array(16);
  // D goes into the last 16 bytes, so only those and the rest of their first block are copied.
  const headLength = Math.max(0, text.length - 16 - (text.length % 16));
  const tail = copyOf(text, headLength, Math.max(16, text.length - headLength));
  try {
    yield summing(CMAC, key, d, d);
    for (const string of strings) {
      yield summing(CMAC, key, string, v);
      double(d);
      xorBytes(d, v);
    }
    if (text.length < 16) {
      double(d);
      tail[text.length] = 0x80;
    }
    xorBytes(tail, d, tail.length - 16);
    if (headLength > 0) {
      // CMAC is CBC-MAC until its last block.
      const head = headLength < 64 ? copyOf(text, 0, headLength) : text.subarray(0, headLength);
      yield summing(CBC_ENCRYPT, key, head, v, v.fill(0));
      if (headLength < 64) wipe(head);
      xorBytes(tail, v);
    }
    yield summing(CMAC, key, tail, v);
  } finally {
    wipe(d, tail);
  }
}

function counterFrom(v: Uint8Array): Uint8Array {
  const counter = copyOf(v, 0, 16);
  counter[8] &= 0x7f;
  counter[12] &= 0x7f;
  return counter;
}

/** SIV with these strings of associated data. */
export function siv(strings: readonly Uint8Array[]): Mode {
  return { family: AES, tagFirst: true, plan: (op) => plan(op, strings) };
}

function* plan(op: Operation, strings: readonly Uint8Array[]): Plan {
  const half = op.key.length / 2;
  const macKey = freshKey(copyOf(op.key, 0, half));
  const ctrKey = freshKey(copyOf(op.key, half, half));
  const tag = op.tag as Uint8Array;
  const v = new Uint8Array(16);
  try {
    if (op.steps & FINISH) {
      yield* s2v(macKey, strings, op.input, v);
      yield counting(ctrKey, counterFrom(v), op.input, op.output);
      tag.set(v);
      return true;
    }
    yield counting(ctrKey, counterFrom(tag), op.input, op.output);
    yield* s2v(macKey, strings, op.output, v);
    return equal(v, tag);
  } finally {
    wipe(macKey.key, ctrKey.key, v);
  }
}
