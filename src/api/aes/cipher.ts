// The shape of the AES modes that take no associated data.

import { EMPTY, overlaps, wipe } from '../../base/bytes.js';
import { codedError, encryptedTwice } from '../../base/errors.js';
import { abortReason, type Signal } from '../../base/signal.js';
import { AES_ON_WEBCRYPTO } from '../../engine/async/executors/webcrypto/aes.js';
import { performAsync } from '../../engine/async/operation.js';
import type { Operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { checksumOf, checkUnchanged } from '../borrowed-key.js';
import { checkBytes, checkNoSurplus, checkSized, signalOf } from '../check.js';
import type { Bytes, CipherParams, MessageCipher } from '../types.js';
import { AES_KEY_LENGTHS, checkBlock, checkModeOptions } from './check.js';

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

/** Gives the result itself if no long work is left. */
export type Prepare = (call: Call) => Job | Bytes;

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
    return resultOf(job, await performAsync(job.op, signal, AES_ON_WEBCRYPTO));
  } finally {
    if (job.held) wipe(job.held);
  }
}

/** Options for ECB and CBC. */
export type BlockOpts = {
  /** Leaves out PKCS#7 padding. The data must then be whole blocks. */
  disablePadding?: boolean | null;
};

/** `choose` is given the options, which have none but `optionNames`. */
export function defineCipher<Factory>(
  params: CipherParams,
  choose: (options: BlockOpts) => Prepare,
  { keyLengths = AES_KEY_LENGTHS, optionNames = [] as string[] } = {},
): Factory {
  // Not an arrow function, so that `new` works.
  function factory(key: Uint8Array, second?: unknown, ...more: unknown[]): MessageCipher {
    checkSized(key, 'key', keyLengths);
    const nonce = params.nonceLength ? new Uint8Array(checkBlock(second, 'nonce')) : EMPTY;
    const rest = params.nonceLength ? more : [second, ...more];
    return messageCipher(choose(checkModeOptions(rest, optionNames)), key, nonce);
  }
  return Object.assign(factory, params) as Factory;
}

function messageCipher(prepare: Prepare, key: Uint8Array, nonce: Uint8Array): MessageCipher {
  const checksum = checksumOf(key);
  let hasEncrypted = false;

  /** `runner` reads the key before it returns. */
  function call<Result>(
    runner: (job: Job, signal: Signal) => Result,
    isEncrypting: boolean,
    givenData: unknown,
    givenOutput: unknown,
    surplus: [],
    signal?: Signal,
  ): Result | Bytes {
    checkNoSurplus(surplus, 'the data, an output and, if it is async, options');
    if (isEncrypting && hasEncrypted) throw encryptedTwice();
    checkUnchanged(key, checksum);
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
      hasEncrypted ||= isEncrypting;
      if (!('op' in job)) return job;
      job.op.isOutputNew = !output;
      return runner(job, signal);
    } finally {
      if (safeKey !== key) wipe(safeKey);
    }
  }

  return {
    encrypt: (data, output, ...surplus: []) => call(run, true, data, output, surplus),
    decrypt: (data, output, ...surplus: []) => call(run, false, data, output, surplus),
    encryptAsync: async (data, output, options, ...surplus: []) =>
      call(runAsync, true, data, output, surplus, signalOf(options)),
    decryptAsync: async (data, output, options, ...surplus: []) =>
      call(runAsync, false, data, output, surplus, signalOf(options)),
  };
}
