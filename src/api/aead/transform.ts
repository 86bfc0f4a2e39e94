// What a cipher and `withKey` do with their data, once the other arguments are checked.

import { FINISH } from '../../engine/abi.js';
import { type Operation, operation } from '../../engine/operation.js';
import type { Bytes } from '../types.js';
import { type AnyScheme, complete, withData } from './message.js';

/** All of a message but its data. */
export interface Message {
  readonly scheme: AnyScheme;
  /** An expanded key, for a call without the `KEY` step. */
  readonly key: Uint8Array;
  readonly nonce: Uint8Array;
  readonly aad: Uint8Array;
  readonly tagLength: number;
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
  return complete(message.scheme, prepare(message, steps, data, output));
}
