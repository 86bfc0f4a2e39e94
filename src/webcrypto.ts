/** Promise wrappers over the host's `crypto.subtle`. They use none of the three engines. @module */

import type { AsyncCipher } from './api/types.js';
import { subtleCbc, subtleCtr, subtleGcm } from './api/webcrypto/ciphers.js';
import type { WebKey } from './api/webcrypto/subtle.js';

export { managedNonce } from './api/aead/managed-nonce.js';
export { randomBytes } from './api/random.js';
export { getWebcryptoSubtle, utils } from './api/webcrypto/subtle.js';

/** The key is bytes, or a `CryptoKey` for the same mode, which need not be extractable. */
type Factory<Rest extends unknown[] = []> = {
  (key: WebKey, nonce: Uint8Array, ...rest: Rest): AsyncCipher;
  blockSize: number;
  nonceLength: number;
};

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
