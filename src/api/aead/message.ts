// One message of an AEAD: from arguments to an operation, and from its outcome to a result.

import { EMPTY } from '../../base/bytes.js';
import { type CodedError, codedError, overLimit, wrongType } from '../../base/errors.js';
import { FINISH } from '../../engine/abi.js';
import { type Executor, performAsync } from '../../engine/async/operation.js';
import { type Algorithm, type Operation, operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { checkApart, checkBytes, checkInteger, outputFor } from '../check.js';
import type { AeadOptions, Bytes, CipherParams } from '../types.js';

/** All that tells one AEAD from another. */
export interface AeadScheme<Options = AeadOptions> {
  readonly algorithm: Algorithm;
  readonly sealSteps: number;
  readonly openSteps: number;
  readonly option: number;
  /** The factory's static properties. */
  readonly params: CipherParams & { nonceLength: number; tagLength: number };
  readonly keyLengths: readonly number[];
  /** The least and the most. */
  readonly nonceLengths: readonly [number, number];
  /** The longest plaintext, for a nonce of this length. */
  maxLength(nonceLength: number): number;
  /** The names of its options, and the tag length that they ask for, checked. */
  readonly optionNames: readonly string[];
  tagLength(options: Partial<Options>): number;
  /** The message for a bad tag. */
  readonly forged: string;
  /** Says of a mode that it only derives a key or a nonce, and then runs a one-pass kernel. */
  readonly endsInKernel?: true;
  /** Its executor on WebCrypto, in a build that has one. */
  readonly webCrypto?: Executor;
  /** Takes the place of `outputFor` when the tag is attached. */
  outputFor?(length: number, output: unknown, isSealing: boolean): Bytes;
}

export type AnyScheme = AeadScheme<never>;

export function forgery(scheme: AnyScheme): CodedError {
  return codedError('ERR_AUTHENTICATION', scheme.forged);
}

export function checkNonce(nonce: unknown, shortest: number, longest: number): Uint8Array {
  const bytes = checkBytes(nonce, 'nonce');
  checkInteger(bytes.length, 'nonce.length', shortest, longest);
  return bytes;
}

export function checkAad(scheme: AnyScheme, aad: unknown): Uint8Array {
  if (aad == null) return EMPTY;
  if (!scheme.params.withAAD) throw wrongType('aad', 'nothing', aad);
  return checkBytes(aad, 'aad');
}

/** An operation without its data. `key` and `nonce` have been checked. */
export function messageOperation(
  scheme: AnyScheme,
  steps: number,
  key: Uint8Array,
  nonce: Uint8Array,
  aad: unknown,
  tagLength: number,
): Operation {
  const op = operation(scheme.algorithm, steps, key, nonce);
  op.aad = checkAad(scheme, aad);
  op.tagLength = tagLength;
  op.option = scheme.option;
  return op;
}

/** Gives `op` its input and output. If it has no tag of its own, the tag is attached. */
export function withData(
  scheme: AnyScheme,
  op: Operation,
  data: unknown,
  output: unknown,
): Operation {
  op.input = checkBytes(data, 'data');
  const isSealing = (op.steps & FINISH) !== 0;
  const attached = op.tag ? 0 : op.tagLength;
  const length = op.input.length - (isSealing ? 0 : attached);
  if (length < 0) throw forgery(scheme);
  const limit = scheme.maxLength(op.nonce.length);
  if (length > limit) throw overLimit('data', `${limit} bytes`, length);
  const place = (attached && scheme.outputFor) || outputFor;
  op.output = place(length + (isSealing ? attached : 0), output, isSealing);
  op.isOutputNew = output == null;
  if (output != null) {
    checkApart(op.output, op.key, 'key');
    if (isSealing && op.aad.length) checkApart(op.output, op.aad, 'aad');
  }
  return op;
}

export function complete(scheme: AnyScheme, op: Operation): Bytes {
  if (!perform(op)) throw forgery(scheme);
  return op.output as Bytes;
}

export async function completeAsync(
  scheme: AnyScheme,
  signal: AbortSignal | undefined,
  op: Operation,
): Promise<Bytes> {
  if (!(await performAsync(op, signal, scheme.webCrypto))) throw forgery(scheme);
  return op.output as Bytes;
}
