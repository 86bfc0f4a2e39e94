// The authenticated modes of AES.

import { EMPTY } from '../../base/bytes.js';
import { wrongValue } from '../../base/errors.js';
import {
  ABSORB,
  AUTHENTICATE,
  DECRYPT,
  ENCRYPT,
  FINISH,
  KEY,
  START,
  VERIFY,
  XOR,
} from '../../engine/abi.js';
import { AES_ON_WEBCRYPTO } from '../../engine/async/executors/webcrypto/aes.js';
import { GCM_ON_WEBCRYPTO } from '../../engine/async/executors/webcrypto/gcm.js';
import { GCM, GCM_SIV } from '../../engine/kernels/aes.js';
import type { Algorithm } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { CCM } from '../../modes/ccm.js';
import { GCM_HASHED_NONCE, XAES } from '../../modes/gcm.js';
import { siv } from '../../modes/siv.js';
import { aeadCipher, defineAead } from '../aead/cipher.js';
import type { AeadScheme } from '../aead/message.js';
import { checkBytes, checkChoice, checkFlag, checkSized } from '../check.js';
import { type AeadParts, PARTS } from '../incremental/parts.js';
import type { Aead, AeadFactory, AeadOptions, KeyedAead } from '../types.js';
import { AES_KEY_LENGTHS, GCM_FORGED } from './check.js';

export interface GcmOptions extends AeadOptions {
  /** Allows a `tagLength` of 4 or 8. Such tags are safe only for a few short messages. */
  allowShortTag?: boolean | null;
}

export type AesAead<Options = AeadOptions> = AeadFactory<Options> & { withAAD: true };
export type VariableNonce = { varSizeNonce: true };

/** What the schemes here have unless they say otherwise. */
function baseScheme(algorithm: Algorithm, forged: string, tagLengths = [16]): AeadScheme {
  return {
    algorithm,
    sealSteps: KEY | START | ABSORB | ENCRYPT | FINISH,
    openSteps: KEY | START | ABSORB | DECRYPT | VERIFY,
    option: 0,
    params: { blockSize: 16, nonceLength: 12, tagLength: 16, withAAD: true, varSizeNonce: true },
    keyLengths: AES_KEY_LENGTHS,
    nonceLengths: [12, 12],
    // GCM's 32-bit counter starts at 2.
    maxLength: () => (2 ** 32 - 2) * 16,
    optionNames: ['tagLength'],
    tagLength: ({ tagLength }) =>
      tagLength == null ? 16 : checkChoice(tagLength, 'tagLength', tagLengths),
    forged,
  };
}

/** GCM for 12-byte nonces, or else `algorithm` for the others. */
export function gcmScheme(algorithm: Algorithm = GCM): AeadScheme<GcmOptions> {
  return {
    ...baseScheme(algorithm, GCM_FORGED),
    nonceLengths: algorithm === GCM ? [12, 12] : [8, 2 ** 32],
    endsInKernel: true,
    optionNames: ['tagLength', 'allowShortTag'],
    tagLength({ tagLength, allowShortTag }) {
      const isShortAllowed = checkFlag(allowShortTag, 'allowShortTag');
      if (tagLength == null) return 16;
      checkChoice(tagLength, 'tagLength', [4, 8, 12, 13, 14, 15, 16]);
      if (tagLength >= 12 || isShortAllowed) return tagLength;
      throw wrongValue('tagLength', '12 to 16 without allowShortTag', tagLength);
    },
  };
}

export function defineGcm(): AesAead<GcmOptions> & VariableNonce {
  const [scheme, otherNonces] = [gcmScheme(), gcmScheme(GCM_HASHED_NONCE)];
  const usual = defineAead({ ...scheme, webCrypto: GCM_ON_WEBCRYPTO });
  const hashed = defineAead(otherNonces);

  // Not an arrow function, so that `new` works.
  function gcm(
    key: Uint8Array,
    nonce: Uint8Array,
    aad?: Uint8Array,
    options?: GcmOptions,
    ...surplus: []
  ): Aead {
    const factory = ArrayBuffer.isView(nonce) && nonce.length === 12 ? usual : hashed;
    return factory(key, nonce, aad, options, ...surplus);
  }
  const withKey: typeof usual.withKey = (key, options, ...surplus: []): KeyedAead =>
    ((options?.nonceLength ?? 12) === 12 ? usual : hashed).withKey(key, options, ...surplus);
  const parts: AeadParts = { perform, scheme, otherNonces };
  const members = { withKey, [PARTS]: parts };
  return Object.assign(gcm, usual, members) as unknown as AesAead<GcmOptions> & VariableNonce;
}

export function defineGcmSiv(): AesAead & VariableNonce {
  return defineAead({
    ...baseScheme(GCM_SIV, 'invalid polyval tag'),
    sealSteps: KEY | START | ABSORB | AUTHENTICATE | FINISH | XOR,
    maxLength: () => 2 ** 36,
  }) as AesAead & VariableNonce;
}

export function defineXaes(): AesAead {
  return defineAead({
    ...baseScheme(XAES, GCM_FORGED),
    params: { blockSize: 16, nonceLength: 24, tagLength: 16, withAAD: true },
    keyLengths: [32],
    nonceLengths: [24, 24],
    webCrypto: GCM_ON_WEBCRYPTO,
    endsInKernel: true,
  }) as AesAead;
}

export function defineCcm(): AesAead & VariableNonce {
  return defineAead({
    ...baseScheme(CCM, 'aes-ccm: invalid tag', [4, 6, 8, 10, 12, 14, 16]),
    nonceLengths: [7, 13],
    webCrypto: AES_ON_WEBCRYPTO,
    // The length must fit in the bytes that the nonce leaves.
    maxLength: (nonceLength) => 256 ** (15 - nonceLength) - 1,
  }) as AesAead & VariableNonce;
}

export interface SivFactory {
  (key: Uint8Array, ...aad: Uint8Array[]): Aead;
  new (key: Uint8Array, ...aad: Uint8Array[]): Aead;
  blockSize: number;
  tagLength: number;
  withAAD: true;
}

export function defineSiv(): SivFactory {
  const base = {
    ...baseScheme(siv([]), 'invalid siv tag'),
    keyLengths: [32, 48, 64],
    webCrypto: AES_ON_WEBCRYPTO,
    maxLength: () => Number.MAX_SAFE_INTEGER,
  };

  // Not an arrow function, so that `new` works.
  function aessiv(key: Uint8Array, ...aad: Uint8Array[]): Aead {
    checkSized(key, 'key', base.keyLengths);
    if (aad.length > 126) throw wrongValue('aad', 'at most 126 strings', aad.length);
    for (const string of aad) checkBytes(string, 'aad');
    const scheme = {
      ...base,
      // An operation has room for one string, so each call gets a mode with copies of them all.
      get algorithm() {
        return siv(aad.map((string) => new Uint8Array(checkBytes(string, 'aad'))));
      },
    };
    return aeadCipher(aad.length ? scheme : base, key, EMPTY, undefined, 16);
  }
  return Object.assign(aessiv, { blockSize: 16, tagLength: 16, withAAD: true }) as SivFactory;
}
