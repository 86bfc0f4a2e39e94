// The operations that modes are made of. Each takes its key from `keyed`: the operation that the
// mode was given, or a key of the mode's own.

import { EMPTY } from '../base/bytes.js';
import { AUTHENTICATE, ENCRYPT, FINISH, KEY, START, XOR } from '../engine/abi.js';
import { CTR, ECB_ENCRYPT } from '../engine/kernels/aes.js';
import type { Kernel } from '../engine/operation.js';
import { type Operation, operation } from '../engine/operation.js';
import { expandKey } from '../engine/perform.js';

/** A key, which is already expanded unless `steps` has `KEY`. */
export type Keyed = Pick<Operation, 'key' | 'steps'>;

export function freshKey(key: Uint8Array): Keyed {
  return { key, steps: KEY };
}

/** The expanded key of every kernel that uses only the forward cipher. */
export function expandForward(key: Uint8Array): Uint8Array {
  return expandKey(ECB_ENCRYPT, key);
}

/** A whole message of `kernel`. With a `tag`, which may be the nonce, it finishes into that. */
export function applying(
  kernel: Kernel,
  step: number,
  keyed: Keyed,
  nonce: Uint8Array,
  input: Uint8Array,
  output: Uint8Array,
  tag?: Uint8Array,
): Operation {
  const steps = (keyed.steps & KEY) | START | step | (tag ? FINISH : 0);
  const op = operation(kernel, steps, keyed.key, nonce, input, output);
  op.tag = tag;
  op.tagLength = tag ? tag.length : 0;
  return op;
}

/** Encrypts whole blocks in place. */
export function encrypting(keyed: Keyed, blocks: Uint8Array): Operation {
  return applying(ECB_ENCRYPT, ENCRYPT, keyed, EMPTY, blocks, blocks);
}

export function counting(
  keyed: Keyed,
  counter: Uint8Array,
  input: Uint8Array,
  output: Uint8Array,
): Operation {
  return applying(CTR, XOR, keyed, counter, input, output);
}

/** Writes the MAC of `input` to `tag`. For CBC-MAC, `chain` is the value to go on from. */
export function summing(
  kernel: Kernel,
  keyed: Keyed,
  input: Uint8Array,
  tag: Uint8Array,
  chain: Uint8Array = EMPTY,
): Operation {
  return applying(kernel, AUTHENTICATE, keyed, chain, input, EMPTY, tag);
}
