// BLAKE2b with its parameters, on whichever engine runs it.

import { EMPTY } from '../../base/bytes.js';
import { type Blake2bParams, beginPortableBlake2b } from '../../portable/hash.js';
import { KEEP, KEY, START } from '../abi.js';
import { BLAKE2B, WHOLE } from '../kernels/hash.js';
import { type Operation, operation } from '../operation.js';
import { beginKept, complete, type HashState, isPortable } from './hashing.js';
import { perform } from './perform.js';

export type { Blake2bParams };

function operationFor(params: Blake2bParams, steps: number, data: Uint8Array): Operation {
  const { key, dkLen, salt, personalization } = params;
  const nonce = salt || personalization ? new Uint8Array(32) : EMPTY;
  if (salt) nonce.set(salt);
  if (personalization) nonce.set(personalization, 16);
  const op = operation(BLAKE2B, steps, key ?? EMPTY, nonce, data);
  op.option = dkLen;
  return op;
}

/** The digest of a whole message. */
export function digestBlake2b(params: Blake2bParams, data: Uint8Array): Uint8Array<ArrayBuffer> {
  const output = new Uint8Array(params.dkLen);
  if (isPortable()) {
    complete(beginPortableBlake2b(params), data, output);
  } else {
    const op = operationFor(params, WHOLE, data);
    op.tag = output;
    op.tagLength = params.dkLen;
    perform(op);
  }
  return output;
}

/** Begins a message that comes in pieces. */
export function beginBlake2b(params: Blake2bParams): HashState {
  if (isPortable()) return beginPortableBlake2b(params);
  return beginKept(operationFor(params, KEY | START | KEEP, EMPTY));
}
