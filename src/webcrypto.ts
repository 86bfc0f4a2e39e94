/** Promise wrappers over the host's `crypto.subtle`. They use none of the three engines. @module */

import { BAD_PADDING, checkAesKey, checkBlock, GCM_FORGED, refuseAad } from './api/aes/check.js';
import { FOREIGN_TO_WEBCRYPTO_CBC } from './api/aes/foreign-names.js';
import { checkBytes } from './api/check.js';
import { warnOfForeignOptions } from './api/foreign-options.js';
import type { AsyncCipher, Bytes } from './api/types.js';
import { EMPTY } from './base/bytes.js';
import { type ErrorCode, encryptedTwice, wrongValue } from './base/errors.js';
import { getWebcryptoSubtle } from './crypto.js';

export { managedNonce } from './api/aead/managed-nonce.js';
export { randomBytes } from './api/random.js';
export { getWebcryptoSubtle };

type Direction = 'encrypt' | 'decrypt';
type Crypt = (
  key: Uint8Array,
  keyParams: unknown,
  cryptParams: unknown,
  data: Uint8Array,
) => Promise<Bytes>;

async function crypt(direction: Direction, ...[key, keyParams, params, data]: Parameters<Crypt>) {
  const subtle = getWebcryptoSubtle();
  const algorithm = keyParams as AesKeyAlgorithm;
  const imported = await subtle.importKey('raw', key as Bytes, algorithm, false, [direction]);
  return new Uint8Array(await subtle[direction](params as Algorithm, imported, data as Bytes));
}

/** The two calls that reach `crypto.subtle`. A host without it can replace them. */
export const utils: Record<Direction, Crypt> = {
  encrypt: (...args) => crypt('encrypt', ...args),
  decrypt: (...args) => crypt('decrypt', ...args),
};

/** `failure` is the code and message for a decryption that the host refuses. */
function subtleCipher(
  key: Uint8Array,
  name: string,
  params: () => object,
  failure?: [ErrorCode, string],
): AsyncCipher {
  checkAesKey(key);
  let hasEncrypted = false;

  async function run(direction: Direction, data: Uint8Array): Promise<Bytes> {
    const keyParams = { name, length: 8 * checkAesKey(key).length };
    const cryptParams = { name, ...params() };
    checkBytes(data, 'data');
    if (direction === 'encrypt') {
      if (hasEncrypted) throw encryptedTwice();
      hasEncrypted = true;
    }
    try {
      return await utils[direction](key, keyParams, cryptParams, data);
    } catch (error) {
      if (direction === 'encrypt' || !failure || (error as Error)?.name !== 'OperationError')
        throw error;
      // It stays the host's error, for callers that look at its name.
      const [code, message] = failure.map((value) => ({ value }));
      throw Object.defineProperties(error, { code, message });
    }
  }
  return { encrypt: (data) => run('encrypt', data), decrypt: (data) => run('decrypt', data) };
}

type Factory<Rest extends unknown[] = []> = {
  (key: Uint8Array, nonce: Uint8Array, ...rest: Rest): AsyncCipher;
  blockSize: number;
  nonceLength: number;
};

// These are not arrow functions, so that `new` works.

function subtleGcm(key: Uint8Array, nonce: Uint8Array, aad?: Uint8Array | null): AsyncCipher {
  const iv = new Uint8Array(checkBytes(nonce, 'nonce'));
  if (iv.length < 8) throw wrongValue('nonce', 'at least 8 bytes', iv.length);
  checkBytes(aad ?? EMPTY, 'aad');
  const params = () => ({
    iv,
    additionalData: new Uint8Array(checkBytes(aad ?? EMPTY, 'aad')),
    tagLength: 128,
  });
  return subtleCipher(key, 'AES-GCM', params, ['ERR_AUTHENTICATION', GCM_FORGED]);
}

function subtleCtr(key: Uint8Array, nonce: Uint8Array, ...rest: []): AsyncCipher {
  const counter = new Uint8Array(checkBlock(nonce, 'nonce'));
  refuseAad(rest);
  return subtleCipher(key, 'AES-CTR', () => ({ counter, length: 128 }));
}

function subtleCbc(key: Uint8Array, nonce: Uint8Array, ...rest: []): AsyncCipher {
  const iv = new Uint8Array(checkBlock(nonce, 'nonce'));
  refuseAad(rest);
  const [options] = rest as unknown[];
  if (options && typeof options === 'object') {
    warnOfForeignOptions('cbc of fleetcipher/webcrypto', options, FOREIGN_TO_WEBCRYPTO_CBC);
  }
  return subtleCipher(key, 'AES-CBC', () => ({ iv }), ['ERR_PADDING', BAD_PADDING]);
}

/**
 * AES-GCM with a 16-byte tag.
 *
 * @example
 * const sealed = await gcm(key, nonce, aad).encrypt(data);
 */
export const gcm: Factory<[aad?: Uint8Array | null]> & { withAAD: true } =
  /* @__PURE__ */ Object.assign(subtleGcm, {
    blockSize: 16,
    nonceLength: 12,
    withAAD: true as const,
  });

/** AES-CTR, in which the whole 16-byte block counts. Not authenticated. */
export const ctr: Factory = /* @__PURE__ */ Object.assign(subtleCtr, {
  blockSize: 16,
  nonceLength: 16,
});

/** AES-CBC with PKCS#7 padding. Not authenticated. */
export const cbc: Factory = /* @__PURE__ */ Object.assign(subtleCbc, {
  blockSize: 16,
  nonceLength: 16,
});
