// OpenSSL's ciphers, by their names.

import { getCipherInfo } from 'node:crypto';
import { cbc, ctr, ecb } from '../../aes.js';
import { type AnyScheme, messageOperation } from '../../api/aead/message.js';
import { gcmScheme } from '../../api/aes/aead.js';
import { poly1305Scheme } from '../../api/arx/poly1305-aead.js';
import { outputFor } from '../../api/check.js';
import type { MessageCipher } from '../../api/types.js';
import { type CodedError, codedError } from '../../base/errors.js';
import { XOR } from '../../engine/abi.js';
import { performAsync } from '../../engine/async/operation.js';
import { CHACHA_POLY1305 } from '../../engine/kernels/chacha.js';
import type { Operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import {
  FULL_TAG_BYTES,
  GCM_TAG_LENGTHS,
  POLY1305_TAG_LENGTHS,
  startChaCha20,
} from '../shared/openssl.js';
import { refuse, type Task, type Views } from './arguments.js';
import * as E from './constants.js';

type Runner = Pick<Task, 'run' | 'runAsync'>;

interface Cipher {
  readonly keySize: number;
  readonly ivSize: number;
  /** An AEAD's. */
  readonly tagSizes?: readonly number[];
  readonly isPadded?: boolean;
  runner(isEncrypting: boolean): Runner;
}

function corrupt(code: 'ERR_AUTHENTICATION' | 'ERR_PADDING'): never {
  throw codedError(code, E.E_CORRUPT);
}

/** For what the public API leaves out on purpose: very short tags, and a 64-bit first counter. */
function viaOperation(prepare: (views: Views) => Operation): Runner {
  function withData(views: Views): Operation {
    const op = prepare(views);
    op.input = views.source;
    op.output = outputFor(views.source.length, views.target);
    op.isOutputNew = !views.target;
    return op;
  }
  return {
    run(views) {
      const op = withData(views);
      return perform(op) ? op.output : corrupt('ERR_AUTHENTICATION');
    },
    async runAsync(views) {
      const op = withData(views);
      return (await performAsync(op)) ? op.output : corrupt('ERR_AUTHENTICATION');
    },
  };
}

function aead(scheme: AnyScheme, keySize: number, tagSizes: readonly number[]): Cipher {
  const runner = (isEncrypting: boolean) =>
    viaOperation(({ key, iv, aad, tag }) => {
      const steps = isEncrypting ? scheme.sealSteps : scheme.openSteps;
      const op = messageOperation(scheme, steps, key, iv, aad, tag.length);
      op.tag = tag;
      return op;
    });
  return { keySize, ivSize: 12, tagSizes, runner };
}

function chacha20({ key, iv }: Views): Operation {
  return startChaCha20(key, iv, XOR);
}

function aesMode(
  create: (key: Uint8Array, iv: Uint8Array) => MessageCipher,
  sizes: Omit<Cipher, 'runner'>,
): Cipher {
  const runner = (isEncrypting: boolean): Runner => {
    const method = isEncrypting ? 'encrypt' : 'decrypt';
    function checkBlocks(source: Uint8Array): Uint8Array {
      return sizes.isPadded && !isEncrypting && source.length % 16
        ? corrupt('ERR_PADDING')
        : source;
    }
    function rethrow(error: unknown): never {
      if ((error as CodedError).code === 'ERR_PADDING') corrupt('ERR_PADDING');
      throw error;
    }
    return {
      run({ key, iv, source, target }) {
        try {
          return create(key, iv)[method](checkBlocks(source), target);
        } catch (error) {
          return rethrow(error);
        }
      },
      runAsync: async ({ key, iv, source, target }) =>
        create(key, iv)[`${method}Async`](checkBlocks(source), target).catch(rethrow),
    };
  };
  return { ...sizes, runner };
}

function listCiphers(): Map<string, Cipher> {
  const chachaPoly1305 = poly1305Scheme(CHACHA_POLY1305, 12, { withAAD: true });
  const ciphers = new Map<string, Cipher>([
    ['chacha20', { keySize: 32, ivSize: 16, runner: () => viaOperation(chacha20) }],
    ['chacha20-poly1305', aead(chachaPoly1305, 32, POLY1305_TAG_LENGTHS)],
  ]);
  for (const keySize of [16, 24, 32]) {
    const bits = 8 * keySize;
    const gcm = aead(gcmScheme(), keySize, GCM_TAG_LENGTHS);
    ciphers.set(`aes-${bits}-gcm`, gcm).set(`id-aes${bits}-gcm`, gcm);
    ciphers.set(`aes-${bits}-ctr`, aesMode(ctr, { keySize, ivSize: 16 }));
    const chained = aesMode(cbc, { keySize, ivSize: 16, isPadded: true });
    ciphers.set(`aes-${bits}-cbc`, chained).set(`aes${bits}`, chained);
    const unchained = aesMode((key) => ecb(key), { keySize, ivSize: 0, isPadded: true });
    ciphers.set(`aes-${bits}-ecb`, unchained);
  }
  return ciphers;
}

const CIPHERS = /* @__PURE__ */ listCiphers();

export function cipherTask(name: string, encrypt: unknown): Task {
  const cipher = CIPHERS.get(name.toLowerCase());
  if (!cipher) refuse(getCipherInfo(name) ? E.E_ALGORITHM_DISABLED : E.E_ALGORITHM_UNKNOWN);
  if (encrypt !== 0 && encrypt !== 1) refuse(E.E_ENCRYPT);
  const { keySize, ivSize, tagSizes, isPadded } = cipher;
  const { run, runAsync } = cipher.runner(encrypt === 1);
  return {
    targetSize: (size) => (isPadded && encrypt ? size - (size % 16) + 16 : size),
    check({ key, iv, aad, tag, target }) {
      if (key.length !== keySize) refuse(E.E_KEY_INVALID);
      if (iv.length !== ivSize) refuse(E.E_IV_INVALID);
      if (!tagSizes && aad.length > 0) refuse(E.E_AAD_INVALID);
      if (!(tagSizes ?? [0]).includes(tag.length)) refuse(E.E_TAG_INVALID);
      // The short form has no `tagSize`, so there a forger who cut the tag would choose its length.
      if (tagSizes && !target && tag.length < FULL_TAG_BYTES) {
        refuse(E.E_TAG_INVALID, 'a tag under 16 bytes needs the offset form, with its tagSize');
      }
    },
    run,
    runAsync,
  };
}
