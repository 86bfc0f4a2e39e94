// What a cipher and `withKey` do with their data, once the other arguments are checked.

import { DECRYPT, FINISH } from '../../engine/abi.js';
import { backendFor } from '../../engine/backends/select.js';
import { type Operation, operation } from '../../engine/operation.js';
import { crossShort, type Setup } from '../../engine/sync/short.js';
import { checkApart, checkBytes, outputFor } from '../check.js';
import type { Bytes } from '../types.js';
import { type AnyScheme, complete, forgery, withData } from './message.js';

/** All of a message but its data. */
export interface Message extends Setup {
  readonly scheme: AnyScheme;
  /** Set once the arguments of an encryption have been accepted. */
  hasEncrypted: boolean;
}

export function messageOf(
  scheme: AnyScheme,
  key: Uint8Array,
  nonce: Uint8Array,
  aad: Uint8Array,
  tagLength: number,
): Message {
  return { scheme, key, nonce, aad, tagLength, hasEncrypted: false };
}

/** The operation of a call. Without `tag`, the tag is attached. */
export function prepare(
  message: Message,
  steps: number,
  data: unknown,
  output: unknown,
  tag?: Uint8Array,
): Operation {
  const { scheme } = message;
  const op = operation(scheme.algorithm, steps, message.key, message.nonce);
  op.aad = message.aad;
  op.tagLength = message.tagLength;
  op.option = scheme.option;
  op.tag = tag;
  withData(scheme, op, data, output);
  if (steps & FINISH) message.hasEncrypted = true;
  return op;
}

/** A synchronous call with its tag attached. */
export function transform(message: Message, steps: number, data: unknown, output: unknown): Bytes {
  // Beside the js engine's work the short way saves little, so its own build leaves that out.
  const result = IS_PURE ? undefined : transformIfShort(message, steps, data, output);
  return result ?? complete(message.scheme, prepare(message, steps, data, output));
}

/** The same, if a kernel can do it in one crossing. None has a limit that so little can reach. */
function transformIfShort(
  message: Message,
  steps: number,
  data: unknown,
  output: unknown,
): Bytes | undefined {
  const { scheme, key, nonce, aad, tagLength } = message;
  // SIV, which has no nonce, copies its AAD whenever it is asked for its algorithm.
  const kernel = nonce.length > 0 && scheme.algorithm;
  if (!kernel || kernel.plan) return undefined;
  const input = checkBytes(data, 'data');
  const isSealing = (steps & FINISH) !== 0;
  const length = input.length - (isSealing ? 0 : tagLength);
  const backend = backendFor(kernel.family);
  if (length < 0 || length + aad.length > backend.copyLimit) return undefined;

  const place = scheme.outputFor ?? outputFor;
  const result = place(length + (isSealing ? tagLength : 0), output, isSealing);
  if (output != null) {
    checkApart(result, key, 'key');
    if (isSealing && aad.length) checkApart(result, aad, 'aad');
  }
  if (isSealing) message.hasEncrypted = true;
  if (crossShort(backend, kernel, steps, scheme.option, message, input, result)) return result;
  if (steps & DECRYPT) result.fill(0);
  throw forgery(scheme);
}
