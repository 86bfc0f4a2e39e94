// GCM, CTR and CBC over `crypto.subtle`, with the same results on every host.

import { addTo, BLOCK_BYTES } from '../../base/block.js';
import { EMPTY, joinBytes } from '../../base/bytes.js';
import { codedError, type ErrorCode, encryptedTwice, wrongValue } from '../../base/errors.js';
import {
  BAD_PADDING,
  checkAesKey,
  checkBlock,
  checkModeOptions,
  GCM_FORGED,
} from '../aes/check.js';
import { checksumOf, checkUnchanged } from '../borrowed-key.js';
import { checkBytes, checkNoSurplus } from '../check.js';
import type { AsyncCipher, Bytes } from '../types.js';
import { type Direction, utils, type WebKey } from './subtle.js';

/** One call of the host, under the cipher's key and in one direction. It reads its bytes at once. */
type HostCall = (params: object, data: Uint8Array) => Promise<Bytes>;
type Method = (host: HostCall, data: Uint8Array) => Promise<Bytes>;

function isCryptoKey(key: unknown): key is CryptoKey {
  return {}.toString.call(key) === '[object CryptoKey]';
}

function keyParamsOf(key: WebKey, name: string): object {
  if (!isCryptoKey(key)) return { name, length: 8 * checkAesKey(key).length };
  if (key.algorithm.name === name) return key.algorithm;
  throw wrongValue('key', `a CryptoKey for ${name}`, `one for ${key.algorithm.name}`);
}

function subtleCipher(key: WebKey, name: string, methods: Record<Direction, Method>): AsyncCipher {
  const keyParams = keyParamsOf(key, name);
  const checksum = checksumOf(key);
  let hasEncrypted = false;

  const method =
    (direction: Direction) =>
    async (data: Uint8Array, ...surplus: []): Promise<Bytes> => {
      checkNoSurplus(surplus, `${direction}(data), with any AAD in gcm(key, nonce, aad)`);
      checkBytes(data, 'data');
      checkUnchanged(key, checksum);
      if (isCryptoKey(key) && !key.usages.includes(direction)) {
        throw wrongValue('key', `a CryptoKey that may ${direction}`, `usages [${key.usages}]`);
      }
      if (direction === 'encrypt') {
        if (hasEncrypted) throw encryptedTwice();
        hasEncrypted = true;
      }
      const host: HostCall = (params, part) =>
        utils[direction](key, keyParams, { name, ...params }, part);
      return methods[direction](host, data);
    };
  return { encrypt: method('encrypt'), decrypt: method('decrypt') };
}

/** Gives the host's refusal our code. It stays the host's error, for callers that test its name. */
async function coded(result: Promise<Bytes>, code: ErrorCode, message: string): Promise<Bytes> {
  try {
    return await result;
  } catch (error) {
    if ((error as Error)?.name !== 'OperationError') throw error;
    throw Object.defineProperties(error, { code: { value: code }, message: { value: message } });
  }
}

// The factories are not arrow functions, so that `new` works.

export function subtleGcm(
  key: WebKey,
  nonce: Uint8Array,
  aad?: Uint8Array | null,
  ...surplus: []
): AsyncCipher {
  checkNoSurplus(surplus, 'gcm(key, nonce, aad). For options, use gcm of fleetcipher/aes');
  const iv = new Uint8Array(checkBytes(nonce, 'nonce'));
  if (iv.length < 8) throw wrongValue('nonce', 'at least 8 bytes', iv.length);
  const params = { iv, additionalData: checkBytes(aad ?? EMPTY, 'aad'), tagLength: 128 };
  return subtleCipher(key, 'AES-GCM', {
    encrypt: (host, data) => host(params, data),
    decrypt: (host, data) => coded(host(params, data), 'ERR_AUTHENTICATION', GCM_FORGED),
  });
}

export function subtleCtr(key: WebKey, nonce: Uint8Array, ...rest: []): AsyncCipher {
  const counter = new Uint8Array(checkBlock(nonce, 'nonce'));
  checkModeOptions(rest, []);

  // Safari carries only within the counter's low 64 bits, so a message is split where they wrap.
  async function xor(host: HostCall, data: Uint8Array): Promise<Bytes> {
    const blocksLeft = Number(2n ** 64n - new DataView(counter.buffer).getBigUint64(8));
    const split = BLOCK_BYTES * blocksLeft;
    if (data.length <= split) return host({ counter, length: 128 }, data);
    const carried = counter.slice();
    addTo(carried, blocksLeft);
    const parts = await Promise.all([
      host({ counter, length: 128 }, data.subarray(0, split)),
      host({ counter: carried, length: 128 }, data.subarray(split)),
    ]);
    const result = joinBytes(parts);
    for (const part of parts) part.fill(0);
    return result;
  }
  return subtleCipher(key, 'AES-CTR', { encrypt: xor, decrypt: xor });
}

export function subtleCbc(key: WebKey, nonce: Uint8Array, ...rest: []): AsyncCipher {
  const params = { iv: new Uint8Array(checkBlock(nonce, 'nonce')) };
  checkModeOptions(rest, []);

  // WebKit accepts an empty ciphertext or crashes on it, and can take a last byte of 0 as padding.
  async function decrypt(host: HostCall, data: Uint8Array): Promise<Bytes> {
    const { length } = data;
    if (length > 0 && length % BLOCK_BYTES === 0) {
      const plaintext = await coded(host(params, data), 'ERR_PADDING', BAD_PADDING);
      if (plaintext.length < length) return plaintext;
      plaintext.fill(0);
    }
    throw Object.assign(codedError('ERR_PADDING', BAD_PADDING), { name: 'OperationError' });
  }
  return subtleCipher(key, 'AES-CBC', { encrypt: (host, data) => host(params, data), decrypt });
}
