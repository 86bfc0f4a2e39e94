// The shape of the AES modes that take no associated data.

import { EMPTY, overlaps } from '../base/bytes.js';
import { codedError, encryptedTwice } from '../base/errors.js';
import { performAsync } from '../engine/async.js';
import type { Operation } from '../engine/operation.js';
import { perform } from '../engine/perform.js';
import { AES_KEY_LENGTHS, checkBlock, refuseAad } from './aes-check.js';
import { checkBytes, checkSized, signalOf } from './check.js';
import type { Bytes, CipherParams, MessageCipher } from './types.js';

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

  function jobFor(isEncrypting: boolean, data: unknown, output: unknown): Job {
    if (isEncrypting && hasEncrypted) throw encryptedTwice();
    const call: Call = {
      isEncrypting,
      key: checkSized(key, 'key', keyLengths),
      nonce,
      data: checkBytes(data, 'data'),
      output: output == null ? undefined : checkBytes(output, 'output'),
    };
    // noble lets these modes write over their key, which some of ours read more than once.
    if (call.output && overlaps(call.output, key)) call.key = new Uint8Array(key);
    const job = prepare(call);
    job.op.isOutputNew = !call.output;
    hasEncrypted ||= isEncrypting;
    return job;
  }

  const run = (job: Job): Bytes => resultOf(job, perform(job.op));
  const runAsync = async (signal: AbortSignal | undefined, job: Job): Promise<Bytes> =>
    resultOf(job, await performAsync(job.op, signal));

  return {
    encrypt: (data, output) => run(jobFor(true, data, output)),
    decrypt: (data, output) => run(jobFor(false, data, output)),
    encryptAsync: async (data, output, options) =>
      runAsync(signalOf(options), jobFor(true, data, output)),
    decryptAsync: async (data, output, options) =>
      runAsync(signalOf(options), jobFor(false, data, output)),
  };
}
