// Key wrapping (RFC 3394) and its padded form (RFC 5649). The tag is the register A, which starts as
// the nonce, and the data is the 8-byte halves R[1] to R[n].

import { copyOf, partOf } from '../base/block.js';
import { EMPTY, wipe } from '../base/bytes.js';
import { DECRYPT, ENCRYPT } from '../engine/abi.js';
import { AES, ECB_DECRYPT, UNWRAP_PASS, WRAP_PASS } from '../engine/kernels/aes.js';
import { type Mode, type Operation, type Plan, withCounter } from '../engine/operation.js';
import { applying, encrypting } from './parts.js';

/** Unwrapping runs backwards, so it makes its own slices, too short for anyone to slice again. */
const UNWRAP_SLICE_BYTES = 4096;

/** One half is wrapped as a single block with A (RFC 5649, section 4.1). */
function* singleBlock(op: Operation, a: Uint8Array): Generator<Operation, void, boolean> {
  const block = copyOf(a, 0, 16);
  block.set(op.input, 8);
  try {
    yield op.steps & ENCRYPT
      ? encrypting(op, block)
      : applying(ECB_DECRYPT, DECRYPT, op, EMPTY, block, block);
    for (let i = 0; i < 8; i++) [a[i], op.output[i]] = [block[i], block[8 + i]];
  } finally {
    wipe(block);
  }
}

/** Data that is shorter than its output is padded with zeros. */
export const WRAP: Mode = {
  family: AES,
  tagFirst: true,
  *plan(op) {
    const { output } = op;
    if (op.input.length < output.length) {
      output.set(op.input);
      output.fill(0, op.input.length);
      op.input = output;
    }
    const { input } = op;
    const n = input.length / 8;
    const a = copyOf(op.nonce, 0, 8);
    if (n === 1) yield* singleBlock(op, a);
    for (let j = 0; n > 1 && j < 6; j++) {
      yield withCounter(
        applying(WRAP_PASS, ENCRYPT, op, a, j ? output : input, output, a),
        n * j + 1,
      );
    }
    op.tag?.set(a);
    return true;
  },
};

/** Unwrapping, which `accept` judges by the recovered A and halves. */
export function unwrap(accept: (a: Uint8Array, halves: Uint8Array) => boolean): Mode {
  return { family: AES, tagFirst: true, plan: (op) => unwrapPlan(op, accept) };
}

function* unwrapPlan(op: Operation, accept: Parameters<typeof unwrap>[0]): Plan {
  const { input, output } = op;
  const { length } = input;
  const a = copyOf(op.tag as Uint8Array, 0, 8);
  try {
    if (length === 8) yield* singleBlock(op, a);
    for (let j = 5; length > 8 && j >= 0; j--) {
      for (let end = length; end > 0; end -= UNWRAP_SLICE_BYTES) {
        const start = Math.max(0, end - UNWRAP_SLICE_BYTES);
        const to = partOf(output, start, end);
        const from = j < 5 ? to : partOf(input, start, end);
        yield withCounter(
          applying(UNWRAP_PASS, DECRYPT, op, a, from, to, a),
          (length * j + end) / 8,
        );
      }
    }
    return accept(a, output);
  } finally {
    wipe(a);
  }
}
