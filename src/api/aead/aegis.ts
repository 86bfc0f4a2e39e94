// An AEGIS variant: the shape of every AEAD, and AEGISMAC.

import {
  ABSORB,
  AUTHENTICATE,
  DECRYPT,
  ENCRYPT,
  FINISH,
  KEY,
  START,
  VERIFY,
} from '../../engine/abi.js';
import type { AegisKernels } from '../../engine/kernels/aegis.js';
import { type Operation, operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import { checkBytes, checkChoice, checkNoSurplus, checkOptions, checkSized } from '../check.js';
import type { AeadFactory, Bytes } from '../types.js';
import { defineAead } from './cipher.js';

export interface AegisOptions {
  /** In bytes, by default 16. The two lengths give unrelated tags. It is never inferred. */
  tagLength?: 16 | 32 | null;
}

export interface Aegis extends AeadFactory<AegisOptions> {
  withAAD: true;
  /** AEGISMAC. A nonce may repeat, but never use one key for this and for encryption. */
  mac(data: Uint8Array, key: Uint8Array, nonce: Uint8Array, options?: AegisOptions | null): Bytes;
  /** Whether `tag` is the AEGISMAC of `data`, compared in constant time. */
  verifyMac(
    data: Uint8Array,
    tag: Uint8Array,
    key: Uint8Array,
    nonce: Uint8Array,
    options?: AegisOptions | null,
  ): boolean;
}

const OPTION_NAMES = ['tagLength'];
const TAG_LENGTHS = [16, 32];

function tagLengthOf({ tagLength }: AegisOptions): number {
  return checkChoice(tagLength ?? 16, 'tagLength', TAG_LENGTHS);
}

export function defineAegis(kernels: AegisKernels, degree: number): Aegis {
  const { keyLength } = kernels;
  const keyLengths = [keyLength];

  /** An operation without its tag. */
  function macOperation(
    last: number,
    data: unknown,
    key: unknown,
    nonce: unknown,
    options?: AegisOptions | null,
  ): Operation {
    const op = operation(
      kernels.mac,
      KEY | START | AUTHENTICATE | last,
      checkSized(key, 'key', keyLengths),
      checkSized(nonce, 'nonce', keyLengths),
      checkBytes(data, 'data'),
    );
    op.tagLength = tagLengthOf(checkOptions(options, OPTION_NAMES));
    op.option = degree;
    return op;
  }

  const mac: Aegis['mac'] = (data, key, nonce, options, ...surplus: []) => {
    checkNoSurplus(surplus, 'mac(data, key, nonce, options)');
    const op = macOperation(FINISH, data, key, nonce, options);
    const tag = new Uint8Array(op.tagLength);
    op.tag = tag;
    perform(op);
    return tag;
  };

  const verifyMac: Aegis['verifyMac'] = (data, tag, key, nonce, options, ...surplus: []) => {
    checkNoSurplus(surplus, 'verifyMac(data, tag, key, nonce, options)');
    const op = macOperation(VERIFY, data, key, nonce, options);
    op.tag = checkSized(tag, 'tag', [op.tagLength]);
    return perform(op);
  };

  const factory = defineAead<AegisOptions>({
    algorithm: kernels.aead,
    sealSteps: KEY | START | ABSORB | ENCRYPT | FINISH,
    openSteps: KEY | START | ABSORB | DECRYPT | VERIFY,
    option: degree,
    params: {
      blockSize: kernels.rate * degree,
      nonceLength: keyLength,
      tagLength: 16,
      withAAD: true,
    },
    keyLengths,
    nonceLengths: [keyLength, keyLength],
    // The limit of 2^61 - 1 bytes is beyond any array.
    maxLength: () => Infinity,
    optionNames: OPTION_NAMES,
    tagLength: tagLengthOf,
    forged: 'invalid tag',
  });
  return Object.assign(factory, { mac, verifyMac }) as Aegis;
}
