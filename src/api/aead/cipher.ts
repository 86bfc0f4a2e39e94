// The shape that every AEAD has.

import { EMPTY } from '../../base/bytes.js';
import { encryptedTwice } from '../../base/errors.js';
import { perform } from '../../engine/sync/perform.js';
import { checkBytes, checkInteger, checkOptions, checkSized, signalOf } from '../check.js';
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
} from './message.js';
import { type Message, messageOf, prepare, transform } from './transform.js';

export function defineAead<Options extends object>(
  scheme: AeadScheme<Options>,
): AeadFactory<Options> {
  const { params, keyLengths, optionNames } = scheme;
  const [shortest, longest] = scheme.nonceLengths;

  // Not an arrow function, so that `new` works.
  function factory(key: Uint8Array, nonce: Uint8Array, aad?: unknown, options?: Options): Aead {
    checkSized(key, 'key', keyLengths);
    checkNonce(nonce, shortest, longest);
    const checkedAad = checkAad(scheme, aad);
    const tagLength =
      options == null ? params.tagLength : scheme.tagLength(checkOptions(options, optionNames));
    return aeadCipher(scheme, key, new Uint8Array(nonce), checkedAad, tagLength);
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
  aad: Uint8Array | undefined,
  tagLength: number,
): Aead {
  const message = messageOf(scheme, key, nonce, aad ?? EMPTY, tagLength);
  return {
    tagLength,
    encrypt: (data, output) => transform(message, begin(message, true), data, output),
    decrypt: (data, output) => transform(message, begin(message, false), data, output),
    encryptAsync: async (data, output, options) =>
      completeAsync(
        scheme,
        signalOf(options),
        prepare(message, begin(message, true), data, output),
      ),
    decryptAsync: async (data, output, options) =>
      completeAsync(
        scheme,
        signalOf(options),
        prepare(message, begin(message, false), data, output),
      ),
    encryptDetached(data, output) {
      const tag: Bytes = new Uint8Array(tagLength);
      const op = prepare(message, begin(message, true), data, output, tag);
      return { ciphertext: complete(scheme, op), tag };
    },
    decryptDetached(data, tag, output) {
      checkSized(tag, 'tag', [tagLength]);
      return complete(scheme, prepare(message, begin(message, false), data, output, tag));
    },
  };
}

/** The steps of a call. The caller's arrays may have been transferred since the cipher was made. */
function begin({ scheme, key, aad, hasEncrypted }: Message, isSealing: boolean): number {
  if (isSealing && hasEncrypted) throw encryptedTwice();
  checkSized(key, 'key', scheme.keyLengths);
  if (aad !== EMPTY) checkBytes(aad, 'aad');
  return isSealing ? scheme.sealSteps : scheme.openSteps;
}
