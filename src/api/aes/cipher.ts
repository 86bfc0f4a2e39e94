// The shape of the AES modes that take no associated data.

import { EMPTY, overlaps, wipe } from '../../base/bytes.js';
import { codedError, encryptedTwice } from '../../base/errors.js';
import { abortReason, type Signal } from '../../base/signal.js';
import { performAesAsync } from '../../engine/async/aes.js';
import type { Operation } from '../../engine/operation.js';
import { perform } from '../../engine/sync/perform.js';
import { checkBytes, checkSized, signalOf } from '../check.js';
import type { Bytes, CipherParams, MessageCipher } from '../types.js';
import { AES_KEY_LENGTHS, checkBlock, refuseAad } from './check.js';

/** The arguments of one call, with their types checked. */
export interface Call {
  isEncrypting: boolean;
  key: Uint8Array;
  nonce: Uint8Array;
  data: Uint8Array;
  output: Uint8Array | undefined;
}

/** The long work of a call. Its result is the operation's output, or what `finish` returns. */
export interface Job {
  op: Operation;
  /** Plaintext that the job holds, to be wiped however it ends. */
  held?: Uint8Array;
  finish?(): Bytes;
}

export type Prepare = (call: Call) => Job;

export type CipherFactory<Arguments extends unknown[]> = {
  (key: Uint8Array, ...rest: Arguments): MessageCipher;
  new (key: Uint8Array, ...rest: Arguments): MessageCipher;
  blockSize: number;
};

/** The only check that these modes make is that of key wrapping. */
export function notUnwrapped(): Error {
  return codedError('ERR_AUTHENTICATION', 'integrity check failed');
}

function resultOf(job: Job, isAuthentic: boolean): Bytes {
  if (!isAuthentic) throw notUnwrapped();
  return job.finish ? job.finish() : (job.op.output as Bytes);
}

export function run(job: Job): Bytes {
  try {
    return resultOf(job, perform(job.op));
  } finally {
    if (job.held) wipe(job.held);
  }
}

async function runAsync(job: Job, signal: Signal): Promise<Bytes> {
  try {
    return resultOf(job, await performAesAsync(job.op, signal));
  } finally {
    if (job.held) wipe(job.held);
  }
}

/** `choose` is given the argument after the key and any nonce. */
export function defineCipher<Factory>(
  params: CipherParams,
  choose: (options: unknown) => Prepare,
  keyLengths = AES_KEY_LENGTHS,
): Factory {
  // Not an arrow function, so that `new` works.
  function factory(key: Uint8Array, ...rest: unknown[]): MessageCipher {
    checkSized(key, 'key', keyLengths);
    const nonce = params.nonceLength ? new Uint8Array(checkBlock(rest.shift(), 'nonce')) : EMPTY;
    refuseAad(rest);
    return messageCipher(choose(rest[0]), key, keyLengths, nonce);
  }
  return Object.assign(factory, params) as Factory;
}

function messageCipher(
  prepare: Prepare,
  key: Uint8Array,
  keyLengths: readonly number[],
  nonce: Uint8Array,
): MessageCipher {
  let hasEncrypted = false;

  /** `runner` reads the key before it returns. */
  function call<Result>(
    runner: (job: Job, signal: Signal) => Result,
    isEncrypting: boolean,
    givenData: unknown,
    givenOutput: unknown,
    signal?: Signal,
  ): Result {
    if (isEncrypting && hasEncrypted) throw encryptedTwice();
    checkSized(key, 'key', keyLengths);
    const data = checkBytes(givenData, 'data');
    const output = givenOutput == null ? undefined : checkBytes(givenOutput, 'output');
    if (signal?.aborted) {
      // Preparing a job can already write to the output.
      hasEncrypted ||= isEncrypting;
      throw abortReason(signal);
    }
    // noble lets these modes write over their key, which some of ours read more than once.
    const safeKey = output && overlaps(output, key) ? new Uint8Array(key) : key;
    try {
      const job = prepare({ isEncrypting, key: safeKey, nonce, data, output });
      job.op.isOutputNew = !output;
      hasEncrypted ||= isEncrypting;
      return runner(job, signal);
    } finally {
      if (safeKey !== key) wipe(safeKey);
    }
  }

  return {
    encrypt: (data, output) => call(run, true, data, output),
    decrypt: (data, output) => call(run, false, data, output),
    encryptAsync: async (data, output, options) =>
      call(runAsync, true, data, output, signalOf(options)),
    decryptAsync: async (data, output, options) =>
      call(runAsync, false, data, output, signalOf(options)),
  };
}
