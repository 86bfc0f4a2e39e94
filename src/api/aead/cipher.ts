// The shape that every AEAD has.

import { destroyed, encryptedTwice } from '../../base/errors.js';
import { KEY } from '../../engine/abi.js';
import type { Operation } from '../../engine/operation.js';
import { expandKey } from '../../engine/sync/perform.js';
import {
  checkBytes,
  checkInteger,
  checkOptions,
  checkSignal,
  checkSized,
  signalOf,
} from '../check.js';
import type { Aead, AeadFactory, Bytes, KeyedAead, MessageOptions } from '../types.js';
import {
  type AeadScheme,
  type AnyScheme,
  checkAad,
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
    return new AeadCipher(scheme, key, new Uint8Array(nonce), aad, tagLength);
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
  checkInteger(bytes.length, 'nonce.length', shortest, longest);
  return bytes;
}

/**
 * A cipher for one message. It owns `nonce`, and reads `key` and `aad` at each call.
 *
 * Every method works when destructured, so each is a closure. Making all six would add a fifth to
 * the time of a short message, so the rarer ones are made when they are asked for.
 */
export class AeadCipher implements Aead {
  declare readonly encrypt: Aead['encrypt'];
  declare readonly decrypt: Aead['decrypt'];
  declare readonly tagLength: number;
  readonly #scheme: AnyScheme;
  readonly #key: Uint8Array;
  readonly #nonce: Uint8Array;
  readonly #aad: unknown;
  #hasEncrypted = false;

  constructor(
    scheme: AnyScheme,
    key: Uint8Array,
    nonce: Uint8Array,
    aad: unknown,
    tagLength: number,
  ) {
    this.#scheme = scheme;
    this.#key = key;
    this.#nonce = nonce;
    this.#aad = aad;
    this.tagLength = tagLength;
    this.encrypt = (data, output) => complete(scheme, this.#prepare(true, data, output));
    this.decrypt = (data, output) => complete(scheme, this.#prepare(false, data, output));
  }

  get encryptAsync(): Aead['encryptAsync'] {
    return async (data, output, options) =>
      completeAsync(this.#scheme, signalOf(options), this.#prepare(true, data, output));
  }

  get decryptAsync(): Aead['decryptAsync'] {
    return async (data, output, options) =>
      completeAsync(this.#scheme, signalOf(options), this.#prepare(false, data, output));
  }

  get encryptDetached(): Aead['encryptDetached'] {
    return (data, output) => {
      const tag: Bytes = new Uint8Array(this.tagLength);
      return { ciphertext: complete(this.#scheme, this.#prepare(true, data, output, tag)), tag };
    };
  }

  get decryptDetached(): Aead['decryptDetached'] {
    return (data, tag, output) => {
      checkSized(tag, 'tag', [this.tagLength]);
      return complete(this.#scheme, this.#prepare(false, data, output, tag));
    };
  }

  #prepare(isSealing: boolean, data: unknown, output: unknown, tag?: Uint8Array): Operation {
    if (isSealing && this.#hasEncrypted) throw encryptedTwice();
    const scheme = this.#scheme;
    const key = checkSized(this.#key, 'key', scheme.keyLengths);
    const steps = isSealing ? scheme.sealSteps : scheme.openSteps;
    const op = messageOperation(scheme, steps, key, this.#nonce, this.#aad, this.tagLength);
    op.tag = tag;
    withData(scheme, op, data, output);
    this.#hasEncrypted ||= isSealing;
    return op;
  }
}

const MESSAGE_OPTIONS = ['aad', 'output'];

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
      const checked = checkOptions(options, [...MESSAGE_OPTIONS, 'signal']);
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
