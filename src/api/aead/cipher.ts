// The shape that every AEAD has.

import { encryptedTwice } from '../../base/errors.js';
import type { Operation } from '../../engine/operation.js';
import { perform } from '../../engine/sync/perform.js';
import { checkInteger, checkOptions, checkSized, signalOf } from '../check.js';
import { PARTS } from '../incremental/parts.js';
import type { Aead, AeadFactory, Bytes, KeyedAead } from '../types.js';
import { keyedAead } from './keyed.js';
import {
  type AeadScheme,
  type AnyScheme,
  checkAad,
  checkNonce,
  complete,
  completeAsync,
  messageOperation,
  withData,
} from './message.js';

export function defineAead<Options extends object>(
  scheme: AeadScheme<Options>,
): AeadFactory<Options> {
  const { params, keyLengths, optionNames } = scheme;
  const [shortest, longest] = scheme.nonceLengths;

  // Not an arrow function, so that `new` works.
  function factory(key: Uint8Array, nonce: Uint8Array, aad?: unknown, options?: Options): Aead {
    checkSized(key, 'key', keyLengths);
    checkNonce(nonce, shortest, longest);
    checkAad(scheme, aad);
    const tagLength = scheme.tagLength(checkOptions(options, optionNames));
    return aeadCipher(scheme, key, new Uint8Array(nonce), aad, tagLength);
  }

  function withKey(key: Uint8Array, options?: Options & { nonceLength?: number }): KeyedAead {
    checkSized(key, 'key', keyLengths);
    const checked = checkOptions(options, [...optionNames, 'nonceLength']);
    const nonceLength = checked.nonceLength ?? params.nonceLength;
    checkInteger(nonceLength, 'nonceLength', shortest, longest);
    return keyedAead(scheme, key, nonceLength, scheme.tagLength(checked));
  }

  const members = { withKey, [PARTS]: { perform, scheme } };
  return Object.assign(factory, params, members) as unknown as AeadFactory<Options>;
}

/**
 * A cipher for one message. It owns `nonce`, and reads `key` and `aad` at each call. Its methods are
 * closures of its own, so they work when destructured or spread.
 */
export function aeadCipher(
  scheme: AnyScheme,
  key: Uint8Array,
  nonce: Uint8Array,
  aad: unknown,
  tagLength: number,
): Aead {
  let hasEncrypted = false;

  function prepare(
    isSealing: boolean,
    data: unknown,
    output: unknown,
    tag?: Uint8Array,
  ): Operation {
    if (isSealing && hasEncrypted) throw encryptedTwice();
    checkSized(key, 'key', scheme.keyLengths);
    const steps = isSealing ? scheme.sealSteps : scheme.openSteps;
    const op = messageOperation(scheme, steps, key, nonce, aad, tagLength);
    op.tag = tag;
    withData(scheme, op, data, output);
    hasEncrypted ||= isSealing;
    return op;
  }

  return {
    tagLength,
    encrypt: (data, output) => complete(scheme, prepare(true, data, output)),
    decrypt: (data, output) => complete(scheme, prepare(false, data, output)),
    encryptAsync: async (data, output, options) =>
      completeAsync(scheme, signalOf(options), prepare(true, data, output)),
    decryptAsync: async (data, output, options) =>
      completeAsync(scheme, signalOf(options), prepare(false, data, output)),
    encryptDetached(data, output) {
      const tag: Bytes = new Uint8Array(tagLength);
      return { ciphertext: complete(scheme, prepare(true, data, output, tag)), tag };
    },
    decryptDetached(data, tag, output) {
      checkSized(tag, 'tag', [tagLength]);
      return complete(scheme, prepare(false, data, output, tag));
    },
  };
}
