// The shape that every AEAD has.

import { EMPTY } from '../../base/bytes.js';
import { encryptedTwice } from '../../base/errors.js';
import { perform } from '../../engine/perform.js';
import { checksumOf, checkUnchanged } from '../borrowed-key.js';
import {
  checkBytes,
  checkInteger,
  checkNoSurplus,
  checkOptions,
  checkSized,
  signalOf,
} from '../check.js';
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
import { messageOf, prepare, transform } from './transform.js';

export function defineAead<Options extends object>(
  scheme: AeadScheme<Options>,
): AeadFactory<Options> {
  const { params, keyLengths, optionNames } = scheme;
  const [shortest, longest] = scheme.nonceLengths;

  // Not an arrow function, so that `new` works.
  function factory(
    key: Uint8Array,
    nonce: Uint8Array,
    aad?: unknown,
    options?: Options,
    ...surplus: []
  ): Aead {
    checkNoSurplus(surplus, '(key, nonce, aad, options)');
    checkSized(key, 'key', keyLengths);
    checkNonce(nonce, shortest, longest);
    const checkedAad = checkAad(scheme, aad);
    const tagLength =
      options == null ? params.tagLength : scheme.tagLength(checkOptions(options, optionNames));
    return aeadCipher(scheme, key, new Uint8Array(nonce), checkedAad, tagLength);
  }

  function withKey(
    key: Uint8Array,
    options?: Options & { nonceLength?: number },
    ...surplus: []
  ): KeyedAead {
    checkNoSurplus(surplus, 'withKey(key, options)');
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
 * A cipher for one message. It owns `nonce`, and borrows `key` and `aad`. Its methods are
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
  const checksum = checksumOf(key);

  /** The steps of a call. The caller's arrays may have changed since the cipher was made. */
  function begin(isSealing: boolean, surplus: []): number {
    checkNoSurplus(surplus, 'no more here. AAD goes in cipher(key, nonce, aad)');
    if (isSealing && message.hasEncrypted) throw encryptedTwice();
    checkUnchanged(key, checksum);
    if (message.aad !== EMPTY) checkBytes(aad, 'aad');
    return isSealing ? scheme.sealSteps : scheme.openSteps;
  }

  return {
    tagLength,
    encrypt: (data, output, ...surplus: []) =>
      transform(message, begin(true, surplus), data, output),
    decrypt: (data, output, ...surplus: []) =>
      transform(message, begin(false, surplus), data, output),
    encryptAsync: async (data, output, options, ...surplus: []) =>
      completeAsync(
        scheme,
        signalOf(options),
        prepare(message, begin(true, surplus), data, output),
      ),
    decryptAsync: async (data, output, options, ...surplus: []) =>
      completeAsync(
        scheme,
        signalOf(options),
        prepare(message, begin(false, surplus), data, output),
      ),
    encryptDetached(data, output, ...surplus: []) {
      const tag: Bytes = new Uint8Array(tagLength);
      const op = prepare(message, begin(true, surplus), data, output, tag);
      return { ciphertext: complete(scheme, op), tag };
    },
    decryptDetached(data, tag, output, ...surplus: []) {
      checkSized(tag, 'tag', [tagLength]);
      return complete(scheme, prepare(message, begin(false, surplus), data, output, tag));
    },
  };
}
