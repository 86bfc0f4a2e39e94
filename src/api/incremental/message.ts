// A message in pieces as the caller meets it: the checks of each call, and the object's lifetime.

import { EMPTY } from '../../base/bytes.js';
import { codedError, overLimit, wrongType } from '../../base/errors.js';
import { FINISH, VERIFY } from '../../engine/abi.js';
import { checkNonce, forgery } from '../aead/message.js';
import { checkAesKey, checkBlock } from '../aes/check.js';
import {
  checkBytes,
  checkFlag,
  checkNoSurplus,
  checkOptions,
  checkSized,
  outputFor,
} from '../check.js';
import { Lifetime } from '../lifetime.js';
import type { Bytes } from '../types.js';
import { beginAead, beginBlockMode, beginStreamMode, checkOnePass, schemeFor } from './begin.js';
import { Blockwise } from './blockwise.js';
import type { Bytewise } from './bytewise.js';
import type { AeadParts, ModeParts } from './parts.js';
import type { Decryptor, Encryptor, IncrementalOptions } from './types.js';

/** The arguments of `encryptor` and `unverifiedDecryptor`, after the cipher. */
export type Arguments = [key: unknown, nonce: unknown, options?: IncrementalOptions | null];

interface Message {
  readonly pieces: Bytewise | Blockwise;
  readonly maxLength: number;
  /** 0 without authentication. */
  readonly tagLength: number;
  /** Gives the last bytes, and writes or checks `tag`. */
  finish(tag: Uint8Array): Bytes;
}

function aeadMessage(parts: AeadParts, isEncrypting: boolean, ...rest: Arguments): Message {
  const [givenKey, givenNonce, givenOptions] = rest;
  const key = checkSized(givenKey, 'key', parts.scheme.keyLengths);
  const nonce = new Uint8Array(checkBytes(givenNonce, 'nonce'));
  const scheme = schemeFor(parts, nonce.length);
  checkNonce(nonce, ...scheme.nonceLengths);
  const options = checkOptions(givenOptions, ['aad', ...scheme.optionNames]);
  const tagLength = scheme.tagLength(options as never);
  const pieces = beginAead(parts, { isEncrypting, key, nonce }, options.aad, tagLength);
  function finish(tag: Uint8Array): Bytes {
    if (!pieces.finish(isEncrypting ? FINISH : VERIFY, tag)) throw forgery(scheme);
    return new Uint8Array(0);
  }
  return { pieces, maxLength: scheme.maxLength(nonce.length), tagLength, finish };
}

function modeMessage(parts: ModeParts, isEncrypting: boolean, ...rest: Arguments): Message {
  const [key, nonce, givenOptions] = rest;
  if (!parts.hasNonce && nonce != null) throw wrongType('nonce', 'null, since ECB has none', nonce);
  const start = {
    isEncrypting,
    key: checkAesKey(key),
    nonce: parts.hasNonce ? checkBlock(nonce, 'nonce') : EMPTY,
  };
  const options = checkOptions(givenOptions, parts.takesWholeBlocks ? ['disablePadding'] : []);
  const pieces = parts.takesWholeBlocks
    ? beginBlockMode(parts, start, !checkFlag(options.disablePadding, 'disablePadding'))
    : beginStreamMode(parts, start);
  const finish = (): Bytes => (pieces instanceof Blockwise ? pieces.finish() : new Uint8Array(0));
  return { pieces, maxLength: Infinity, tagLength: 0, finish };
}

/** Runs the calls on one message, one at a time, until it ends. */
class Calls {
  readonly message: Message;
  readonly #lifetime: Lifetime;
  #state: 'idle' | 'busy' | 'finished' = 'idle';
  #total = 0;

  constructor(cipher: unknown, isEncrypting: boolean, rest: Arguments) {
    const parts = checkOnePass(cipher);
    this.message =
      'scheme' in parts
        ? aeadMessage(parts, isEncrypting, ...rest)
        : modeMessage(parts, isEncrypting, ...rest);
    const name = isEncrypting ? 'the encryptor' : 'the decryptor';
    this.#lifetime = new Lifetime(name, () => this.message.pieces.wipe());
  }

  update(data: unknown, output: unknown, ...surplus: []): Bytes {
    checkNoSurplus(surplus, 'update(data, output)');
    return this.#use(() => {
      const { pieces, maxLength } = this.message;
      const input = checkBytes(data, 'data');
      const { length } = input;
      const total = this.#total + length;
      if (total > maxLength) throw overLimit('data', `${maxLength} bytes in all`, total);
      const result = outputFor(pieces.outputLength(length), output);
      pieces.update(input, result);
      this.#total = total;
      return result;
    });
  }

  /** If `checkTag` throws, the message stays open. */
  final(checkTag: () => Uint8Array): Bytes {
    return this.#use(() => {
      const tag = checkTag();
      this.#state = 'finished';
      this.#lifetime.end();
      return this.message.finish(tag);
    });
  }

  destroy(): void {
    this.#lifetime.end();
  }

  #use(call: () => Bytes): Bytes {
    if (this.#state === 'finished') throw codedError('ERR_DESTROYED', 'final() was already called');
    // Two pieces at one position would share their keystream.
    if (this.#state === 'busy') {
      throw codedError('ERR_INVALID_ARGUMENT', "an argument's getter called the same object");
    }
    this.#state = 'busy';
    try {
      return this.#lifetime.use(call);
    } finally {
      if (this.#state === 'busy') this.#state = 'idle';
    }
  }
}

export function createEncryptor(cipher: unknown, ...rest: Arguments): Encryptor {
  const calls = new Calls(cipher, true, rest);
  return {
    update: (data, output, ...surplus: []) => calls.update(data, output, ...surplus),
    final(...surplus: []) {
      checkNoSurplus(surplus, 'final(). Give the last piece to update()');
      const tag = new Uint8Array(calls.message.tagLength);
      const ciphertext = calls.final(() => tag);
      return tag.length > 0 ? { ciphertext, tag } : { ciphertext };
    },
    destroy: () => calls.destroy(),
  };
}

export function createDecryptor(cipher: unknown, ...rest: Arguments): Decryptor {
  const calls = new Calls(cipher, false, rest);
  const { tagLength } = calls.message;
  function checkTag(tag: unknown): Uint8Array {
    if (tagLength > 0)
      return checkSized(new Uint8Array(checkBytes(tag, 'tag')), 'tag', [tagLength]);
    if (tag != null) throw wrongType('tag', 'nothing, since the cipher does not authenticate', tag);
    return EMPTY;
  }
  return {
    update: (data, output, ...surplus: []) => calls.update(data, output, ...surplus),
    final(tag, ...surplus: []) {
      checkNoSurplus(surplus, 'final(tag). Give the last piece to update()');
      return calls.final(() => checkTag(tag));
    },
    destroy: () => calls.destroy(),
  };
}
