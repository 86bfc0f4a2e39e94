// The shape that every AEAD has.

import { destroyed, encryptedTwice, wrongValue } from '../base/errors.js';
import { KEY } from '../base/frame.js';
import type { Operation } from '../engine/operation.js';
import { expandKey } from '../engine/perform.js';
import {
  checkBytes,
  checkInteger,
  checkOptions,
  checkSignal,
  checkSized,
  signalOf,
} from './check.js';
import {
  type AeadScheme,
  type AnyScheme,
  checkAad,
  complete,
  completeAsync,
  messageOperation,
  withData,
} from './message.js';
import type { Aead, AeadFactory, Bytes, KeyedAead, MessageOptions } from './types.js';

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

  return Object.assign(factory, params, { withKey }) as unknown as AeadFactory<Options>;
}

function checkNonce(nonce: unknown, shortest: number, longest: number): Uint8Array {
  const bytes = checkBytes(nonce, 'nonce');
  if (bytes.length < shortest || bytes.length > longest) {
    const range = shortest === longest ? shortest : `${shortest} to ${longest}`;
    throw wrongValue('nonce', `${range} bytes`, bytes.length);
  }
  return bytes;
}

/** A cipher for one message. It owns `nonce`, and reads `key` and `aad` at each call. */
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
    decryptDetached: (data, tag, output) =>
      complete(scheme, prepare(false, data, output, checkSized(tag, 'tag', [tagLength]))),
  };
}

const MESSAGE_OPTIONS = ['aad', 'output'];
const ASYNC_MESSAGE_OPTIONS = ['aad', 'output', 'signal'];

function keyedAead(
  scheme: AnyScheme,
  key: Uint8Array,
  nonceLength: number,
  tagLength: number,
): KeyedAead {
  let expanded: Uint8Array | undefined = expandKey(scheme.algorithm, key);

  function prepare(
    steps: number,
    nonce: unknown,
    data: unknown,
    options: MessageOptions,
  ): Operation {
    if (!expanded) throw destroyed('the key');
    const checked = checkNonce(nonce, nonceLength, nonceLength);
    const op = messageOperation(scheme, steps & ~KEY, expanded, checked, options.aad, tagLength);
    return withData(scheme, op, data, options.output);
  }

  const method =
    (steps: number): KeyedAead['encrypt'] =>
    (nonce, data, options) =>
      complete(scheme, prepare(steps, nonce, data, checkOptions(options, MESSAGE_OPTIONS)));

  const asyncMethod =
    (steps: number): KeyedAead['encryptAsync'] =>
    async (nonce, data, options) => {
      const checked = checkOptions(options, ASYNC_MESSAGE_OPTIONS);
      return completeAsync(
        scheme,
        checkSignal(checked.signal),
        prepare(steps, nonce, data, checked),
      );
    };

  return {
    encrypt: method(scheme.sealSteps),
    decrypt: method(scheme.openSteps),
    encryptAsync: asyncMethod(scheme.sealSteps),
    decryptAsync: asyncMethod(scheme.openSteps),
    destroy() {
      expanded?.fill(0);
      expanded = undefined;
    },
  };
}
