// ECB and CBC with padding: from a call to its job.

import { copyOf, partOf } from '../../base/block.js';
import { wipe } from '../../base/bytes.js';
import { codedError } from '../../base/errors.js';
import { DECRYPT, ENCRYPT, FINISH, KEY, START } from '../../engine/abi.js';
import type { Kernel } from '../../engine/kernels/kernel.js';
import { operation } from '../../engine/operation.js';
import { perform } from '../../engine/sync/perform.js';
import { paddedTail, paddingLength, withTail } from '../../modes/padded.js';
import { outputFor } from '../check.js';
import { BAD_PADDING } from './check.js';
import type { Call, Job } from './cipher.js';

/** Up to this length, padding a copy of the data costs less than a second call of the engine. */
const SHORT_BYTES = 1024;

export function encryptPadded(kernel: Kernel, { key, nonce, data, output }: Call): Job {
  const whole = data.length - (data.length % 16);
  const result = outputFor(whole + 16, output);
  const steps = KEY | START | ENCRYPT;
  if (whole <= SHORT_BYTES) {
    result.set(data);
    result.fill(result.length - data.length, data.length);
    return { op: operation(kernel, steps, key, nonce, result, result) };
  }
  const tail = paddedTail(data);
  const op = operation(
    withTail(kernel, tail),
    steps | FINISH,
    key,
    nonce,
    partOf(data, 0, whole),
    result,
  );
  op.tagLength = 16;
  return { op, held: tail };
}

/** Decrypts the last block first, since that gives the length of the result. */
export function decryptPadded(kernel: Kernel, { key, nonce, data, output }: Call): Job {
  const steps = KEY | START | DECRYPT;
  const whole = Math.max(0, data.length - 16);
  const last = copyOf(data, whole, 16);
  const chain = whole && nonce.length ? copyOf(data, whole - 16, 16) : nonce;
  try {
    if (data.length) perform(operation(kernel, steps, key, chain, last, last));
    const padding = paddingLength(last);
    if (!padding) {
      output?.fill(0, 0, data.length);
      throw codedError('ERR_PADDING', BAD_PADDING);
    }
    const result = outputFor(data.length - padding, output);
    return {
      op: operation(kernel, steps, key, nonce, data.subarray(0, whole), partOf(result, 0, whole)),
      held: last,
      finish() {
        for (let i = whole; i < result.length; i++) result[i] = last[i - whole];
        return result;
      },
    };
  } catch (error) {
    wipe(last);
    throw error;
  }
}
