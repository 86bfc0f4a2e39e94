/** AEGIS and AEGISMAC (RFC 10032). @module */

import { type Aegis, defineAegis } from './api/aead/aegis.js';
import { AEGIS_128, AEGIS_256 } from './engine/kernels/aegis.js';

export type { Aegis, AegisOptions } from './api/aead/aegis.js';

/**
 * AEGIS-128L: a 16-byte key and a 16-byte nonce, which must never repeat. Random nonces are good
 * for 2^48 messages under one key.
 *
 * @example
 * const sealed = aegis128l(key, nonce, aad).encrypt(data);
 */
export const aegis128l: Aegis = /* @__PURE__ */ defineAegis(AEGIS_128, 1);

/**
 * AEGIS-128X2: two lanes of `aegis128l`, for long messages on processors with 256-bit VAES.
 *
 * @example
 * const sealed = aegis128x2(key, nonce, aad).encrypt(data);
 */
export const aegis128x2: Aegis = /* @__PURE__ */ defineAegis(AEGIS_128, 2);

/**
 * AEGIS-128X4: four lanes of `aegis128l`, for long messages on processors with 512-bit VAES.
 *
 * @example
 * const tag = aegis128x4.mac(data, key, nonce);
 */
export const aegis128x4: Aegis = /* @__PURE__ */ defineAegis(AEGIS_128, 4);

/**
 * AEGIS-256: a 32-byte key and a 32-byte nonce, which is long enough to be random for any number of
 * messages.
 *
 * @example
 * const sealed = aegis256(key, nonce, aad, { tagLength: 32 }).encrypt(data);
 */
export const aegis256: Aegis = /* @__PURE__ */ defineAegis(AEGIS_256, 1);

/**
 * AEGIS-256X2: two lanes of `aegis256`, for long messages on processors with 256-bit VAES.
 *
 * @example
 * const sealed = aegis256x2(key, nonce, aad).encrypt(data);
 */
export const aegis256x2: Aegis = /* @__PURE__ */ defineAegis(AEGIS_256, 2);

/**
 * AEGIS-256X4: four lanes of `aegis256`, for long messages on processors with 512-bit VAES.
 *
 * @example
 * const sealed = aegis256x4(key, nonce, aad).encrypt(data);
 */
export const aegis256x4: Aegis = /* @__PURE__ */ defineAegis(AEGIS_256, 4);
