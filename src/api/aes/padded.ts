// ECB and CBC with padding: from a call to its job.

import { copyOf, partOf } from '../../base/block.js';
import { wipe } from '../../base/bytes.js';
import { codedError } from '../../base/errors.js';
import { DECRYPT, ENCRYPT, FINISH, KEY, START } from '../../engine/abi.js';
import type { Kernel } from '../../engine/operation.js';
import { operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { paddedTail, paddingLength, withTail } from '../../modes/padded.js';
import { outputFor, plainBytes } from '../check.js';
import type { Bytes } from '../types.js';
import { BAD_PADDING } from './check.js';
import type { Call, Job } from './cipher.js';

/** Up to this length, a copy of the data costs less than a second call of the engine. */
const SHORT_BYTES = 2048;
/** The same for a new result, which nobody can see while it holds the plaintext. */
const SHORT_RESULT_BYTES = 32768;

export function encryptPadded(kernel: Kernel, { key, nonce, data, output }: Call): Job {
  const whole = data.length - (data.length % 16);
  const result = outputFor(whole + 16, output);
  const steps = KEY | START | ENCRYPT;
  if (whole <= (output ? SHORT_BYTES : SHORT_RESULT_BYTES)) {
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

function badPadding({ data, output }: Call): Error {
  output?.fill(0, 0, data.length);
  return codedError('ERR_PADDING', BAD_PADDING);
}

export function decryptPadded(kernel: Kernel, call: Call): Job | Bytes {
  return call.data.length > SHORT_BYTES ? decryptLong(kernel, call) : decryptShort(kernel, call);
}

/** Holds a short plaintext until its padding has given its length. It is zeros between calls. */
const unpadding = /* @__PURE__ */ new Uint8Array(SHORT_BYTES);

function decryptShort(kernel: Kernel, call: Call): Bytes {
  const { key, nonce, data } = call;
  const { length } = data;
  // A getter of the caller's could decrypt too, so none may run while `unpadding` is in use.
  const output = call.output && plainBytes(call.output, 'output');
  try {
    perform(operation(kernel, KEY | START | DECRYPT, key, nonce, data, unpadding));
    const padding = length && paddingLength(unpadding, length);
    if (padding) {
      if (!output) return unpadding.slice(0, length - padding);
      const result = outputFor(length - padding, output);
      result.set(unpadding.subarray(0, result.length));
      return result;
    }
  } finally {
    unpadding.fill(0);
  }
  throw badPadding(call);
}

/** Decrypts the last block first, since that gives the length of the result. */
function decryptLong(kernel: Kernel, call: Call): Job {
  const { key, nonce, data, output } = call;
  const steps = KEY | START | DECRYPT;
  const whole = data.length - 16;
  const last = copyOf(data, whole, 16);
  const chain = nonce.length ? copyOf(data, whole - 16, 16) : nonce;
  try {
    perform(operation(kernel, steps, key, chain, last, last));
    const padding = paddingLength(last);
    if (!padding) throw badPadding(call);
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
