/** Salsa20 and NaCl's secretbox. @module */

import { defineAead } from './api/aead/cipher.js';
import { secretboxScheme } from './api/arx/secretbox.js';
import { arxKeystream, defineXorStream, deriveInto } from './api/arx/stream.js';
import { checkNoSurplus, checkOptions } from './api/check.js';
import type { AeadFactory, CipherWithOutput, Keystream, XorStream } from './api/types.js';
import { SALSA_STREAM } from './engine/kernels/salsa.js';
import { salsa } from './portable/arx/salsa.js';

/**
 * XSalsa20-Poly1305: a 32-byte key and a 24-byte nonce, which is long enough to be random. The tag
 * comes before the ciphertext, and there is no AAD.
 *
 * @example
 * const sealed = xsalsa20poly1305(key, nonce).encrypt(data);
 */
export const xsalsa20poly1305: AeadFactory = /* @__PURE__ */ defineAead(
  /* @__PURE__ */ secretboxScheme(),
);

/**
 * `xsalsa20poly1305` under the names that NaCl and libsodium give it.
 *
 * @example
 * const sealed = secretbox(key, nonce).seal(data);
 */
export function secretbox(
  key: Uint8Array,
  nonce: Uint8Array,
  ...rest: []
): { seal: CipherWithOutput['encrypt']; open: CipherWithOutput['decrypt'] } {
  const { encrypt, decrypt } = xsalsa20poly1305(key, nonce, ...rest);
  return { seal: encrypt, open: decrypt };
}

/**
 * Salsa20: a 16- or 32-byte key and an 8-byte nonce. Not authenticated.
 *
 * @example
 * const ciphertext = salsa20(key, nonce, data);
 */
export const salsa20: XorStream = /* @__PURE__ */ defineXorStream(SALSA_STREAM, 8, 20);

/** XSalsa20, with a 24-byte nonce. Not authenticated. */
export const xsalsa20: XorStream = /* @__PURE__ */ defineXorStream(SALSA_STREAM, 24, 20);

/**
 * A seekable keystream of 2^64 blocks of 64 bytes: Salsa20 for an 8-byte nonce, and XSalsa20 for a
 * 24-byte one. Not authenticated.
 *
 * @example
 * const part = salsaStream(key, nonce).xor(data);
 */
export function salsaStream(
  key: Uint8Array,
  nonce: Uint8Array,
  options?: null,
  ...surplus: []
): Keystream {
  checkNoSurplus(surplus, 'salsaStream(key, nonce)');
  checkOptions(options, []);
  return arxKeystream(SALSA_STREAM, key, nonce, [8, 24], 20);
}

/** HSalsa20: from 4 constant words, 8 of key and 4 of input, writes an 8-word subkey. */
export function hsalsa(
  constants: Uint32Array,
  key: Uint32Array,
  input: Uint32Array,
  output: Uint32Array,
  ...surplus: []
): void {
  checkNoSurplus(surplus, 'hsalsa(constants, key, input, output)');
  deriveInto(salsa, constants, key, input, output);
}
