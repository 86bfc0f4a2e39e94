import { EMPTY, isShifted } from '../base/bytes.js';
import { ABSORB, FINISH, KEEP, KEY, START, VERIFY, WRITES, XOR } from './abi.js';
import { releaseState } from './memory.js';
import { detached, type Operation, type Plan } from './operation.js';

/** As much as goes through the window at a time. */
export const SLICE_BYTES = 65536;

/** Kernels work in place or apart. For any other overlap, moves the input to the output. */
function unshift(op: Operation): Operation {
  const { input, output } = op;
  if (isShifted(input, output)) {
    // An input that does not fit is a padded ciphertext, so its copy needs no wiping.
    const { length } = input;
    op.input = length > output.length ? new Uint8Array(length) : output.subarray(0, length);
    op.input.set(input);
  }
  return op;
}

/**
 * Does a kernel's operation one step and `size` bytes at a time, with the state kept in between.
 * The tag must be detached, and `size` a multiple of 128.
 */
export function* inSlices(op: Operation, size: number): Plan {
  const part = { ...op, aad: EMPTY, input: EMPTY, output: EMPTY } as Operation;
  part.steps = (op.steps & (KEY | START)) | KEEP;
  yield part;
  try {
    for (let step = ABSORB; step <= XOR; step *= 2) {
      if (!(op.steps & step)) continue;
      // As late as possible, so that a tag that fails first leaves the output as it was.
      if (step & (WRITES | FINISH)) unshift(op);
      part.steps = step | KEEP;
      part.aad = part.input = part.output = EMPTY;
      if (step & (FINISH | VERIFY)) {
        if (!(yield part)) return false;
        continue;
      }
      const side = step === ABSORB ? 'aad' : 'input';
      const { length } = op[side];
      // The pool's slices can be longer than the window, which associated data must go through.
      const stride = step === ABSORB ? Math.min(size, SLICE_BYTES) : size;
      for (let at = 0; at < length; at += stride) {
        part[side] = op[side].subarray(at, at + stride);
        if (step & WRITES) part.output = op.output.subarray(at, at + stride);
        yield part;
      }
    }
    return true;
  } finally {
    if (op.steps & KEEP) op.key = part.key;
    // A state that came with `op` is still its owner's, and so cannot serve another message.
    else if (part.key === op.key) part.key.fill(0);
    else releaseState(part);
  }
}

/** The operations that make up `op`: those of its mode, or else its slices of `size` bytes. */
export function planFor(op: Operation, size: number): Plan {
  const { algorithm } = op;
  return algorithm.plan ? algorithm.plan(unshift(detached(op))) : inSlices(detached(op), size);
}
