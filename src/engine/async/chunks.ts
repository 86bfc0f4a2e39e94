// Many chunks of one AEAD at a time. On the native engine a job takes a whole batch of them through
// `crates/core/src/chunks/mod.rs`; elsewhere each is an ordinary operation.

import { pool } from '#native';
import { KEY } from '../abi.js';
import { type Algorithm, dataLength, type Operation, operation } from '../operation.js';
import { expandKey } from '../sync/perform.js';
import { overwrite } from './copy.js';
import { isNative, performPaced } from './paced.js';
import { type Signal, throwIfAborted } from './signal.js';

const TAG_BYTES = 16;

/** Each chunk is followed by a 16-byte tag, and has no associated data. */
export interface ChunkCipher {
  readonly scheme: {
    readonly algorithm: Algorithm;
    readonly sealSteps: number;
    readonly openSteps: number;
    readonly option: number;
  };
  readonly key: Uint8Array;
  /** A chunk's nonce is this, XORed with its number. */
  readonly nonce: Uint8Array;
  /** The number is big-endian, and its last byte lies just before this index, 8 or more. */
  readonly counterEnd: number;
  /** The bytes of plaintext in each chunk but the last. */
  readonly chunkLength: number;
}

/** Whether batches go to other threads. If not, long ones gain nothing. */
export function usesThreads({ scheme, key }: ChunkCipher): boolean {
  return isNative(operation(scheme.algorithm, 0, key));
}

/**
 * Seals `input` as the chunks numbered from `first`. The last may be short, and no input at all is
 * one empty chunk. `output` lies apart from `input` and has the length of the result. The key and
 * the nonce are captured, but the data must not change until the promise settles.
 */
export async function sealChunks(
  cipher: ChunkCipher,
  first: number,
  input: Uint8Array,
  output: Uint8Array,
  signal?: Signal,
): Promise<void> {
  await runChunks(cipher, true, first, input, output, signal);
}

/**
 * The reverse of `sealChunks`. Returns how many chunks were authentic before the first that was
 * not. From that one on, `output` is zero.
 */
export function openChunks(
  cipher: ChunkCipher,
  first: number,
  input: Uint8Array,
  output: Uint8Array,
  signal?: Signal,
): Promise<number> {
  return runChunks(cipher, false, first, input, output, signal);
}

async function runChunks(
  cipher: ChunkCipher,
  isSealing: boolean,
  first: number,
  input: Uint8Array,
  output: Uint8Array,
  signal: Signal,
): Promise<number> {
  const check = () => throwIfAborted(signal);
  check();
  const { scheme, chunkLength, counterEnd } = cipher;
  const inputStride = chunkLength + (isSealing ? 0 : TAG_BYTES);
  const outputStride = chunkLength + (isSealing ? TAG_BYTES : 0);
  const count = Math.ceil(input.length / inputStride) || 1;
  const steps = (isSealing ? scheme.sealSteps : scheme.openSteps) & ~KEY;
  const key = expandKey(scheme.algorithm, cipher.key);
  const baseNonce = new Uint8Array(cipher.nonce);

  /** The operation for the chunks from `start` to `end`, under the base nonce. */
  function over(start: number, end: number): Operation {
    const op = operation(scheme.algorithm, steps, key, baseNonce);
    op.input = input.subarray(start * inputStride, end * inputStride);
    op.output = output.subarray(start * outputStride, end * outputStride);
    op.tagLength = TAG_BYTES;
    op.option = scheme.option;
    return op;
  }

  let done = 0;
  try {
    const all = over(0, count);
    if (pool && isNative(all) && !pool.isShort(all)) {
      const batch = Math.ceil(pool.sliceBytes(all) / chunkLength);
      for (let end = 0; done === end && end < count; ) {
        end = Math.min(done + batch, count);
        done += await pool.performChunks(over(done, end), cipher, first + done, signal);
      }
    } else {
      for (; done < count; done++) {
        const op = over(done, done + 1);
        op.nonce = nonceOf(baseNonce, counterEnd, first + done);
        if (dataLength(op) < 0 || !(await performPaced(op, check, signal))) break;
      }
    }
    return done;
  } finally {
    key.fill(0);
    baseNonce.fill(0);
    if (done < count) await overwrite(output.subarray(done * outputStride));
  }
}

function nonceOf(base: Uint8Array, counterEnd: number, number: number): Uint8Array {
  const nonce = base.slice();
  for (let at = counterEnd - 1, rest = number; rest > 0; rest = Math.floor(rest / 256)) {
    nonce[at--] ^= rest % 256;
  }
  return nonce;
}
