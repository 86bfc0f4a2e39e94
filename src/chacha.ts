/** ChaCha and ChaCha20-Poly1305. @module */

import { defineAead } from './api/aead/cipher.js';
import { ChaChaGenerator } from './api/arx/generator.js';
import { poly1305Scheme } from './api/arx/poly1305-aead.js';
import { arxKeystream, defineXorStream, deriveInto } from './api/arx/stream.js';
import { checkChoice, checkNoSurplus, checkOptions } from './api/check.js';
import type { AeadFactory, Keystream, XorStream } from './api/types.js';
import { ABSORB, DECRYPT, KEY, START, VERIFY } from './engine/abi.js';
import { CHACHA_POLY1305, CHACHA_STREAM } from './engine/kernels/chacha.js';
import { CHACHA_POLY1305_ORIGINAL } from './modes/chacha-poly1305.js';
import { chacha } from './portable/arx/chacha.js';

type ChaChaPoly1305 = AeadFactory & { withAAD: true };

function defineChaChaPoly1305(nonceLength: number): ChaChaPoly1305 {
  const scheme = poly1305Scheme(CHACHA_POLY1305, nonceLength, { withAAD: true });
  return defineAead(scheme) as ChaChaPoly1305;
}

function defineOriginal(): ChaChaPoly1305 {
  return defineAead({
    ...poly1305Scheme(CHACHA_POLY1305, 8, { withAAD: true }),
    algorithm: CHACHA_POLY1305_ORIGINAL,
    openSteps: KEY | START | ABSORB | DECRYPT | VERIFY,
  }) as ChaChaPoly1305;
}

/**
 * ChaCha20-Poly1305 (RFC 8439): a 32-byte key and a 12-byte nonce, which must never repeat. Count
 * the nonces, or use `xchacha20poly1305` for random ones.
 *
 * @example
 * const sealed = chacha20poly1305(key, nonce, aad).encrypt(data);
 */
export const chacha20poly1305: ChaChaPoly1305 = /* @__PURE__ */ defineChaChaPoly1305(12);

/**
 * XChaCha20-Poly1305: a 32-byte key and a 24-byte nonce, which is long enough to be random.
 *
 * @example
 * const sealed = xchacha20poly1305(key, nonce, aad).encrypt(data);
 */
export const xchacha20poly1305: ChaChaPoly1305 = /* @__PURE__ */ defineChaChaPoly1305(24);

/**
 * libsodium's `crypto_aead_chacha20poly1305`, from before RFC 8439: a 32-byte key and an 8-byte
 * nonce, which is far too short to be random. It is for data that exists.
 *
 * @example
 * const data = chacha20poly1305orig(key, nonce, aad).decrypt(sealed);
 */
export const chacha20poly1305orig: ChaChaPoly1305 = /* @__PURE__ */ defineOriginal();

/**
 * ChaCha20 (RFC 8439), with a 12-byte nonce. Not authenticated.
 *
 * @example
 * const ciphertext = chacha20(key, nonce, data);
 */
export const chacha20: XorStream = /* @__PURE__ */ defineXorStream(CHACHA_STREAM, 12, 20);

/** The original ChaCha20: a 16- or 32-byte key and an 8-byte nonce. Not authenticated. */
export const chacha20orig: XorStream = /* @__PURE__ */ defineXorStream(CHACHA_STREAM, 8, 20);

/** XChaCha20, with a 24-byte nonce. Not authenticated. */
export const xchacha20: XorStream = /* @__PURE__ */ defineXorStream(CHACHA_STREAM, 24, 20);

/** `chacha20` with 8 rounds. Not authenticated. */
export const chacha8: XorStream = /* @__PURE__ */ defineXorStream(CHACHA_STREAM, 12, 8);

/** `chacha20` with 12 rounds. Not authenticated. */
export const chacha12: XorStream = /* @__PURE__ */ defineXorStream(CHACHA_STREAM, 12, 12);

/**
 * A seekable ChaCha keystream. An 8- or 24-byte nonce gives 2^64 blocks of 64 bytes, and a 12-byte
 * nonce 2^32. Not authenticated.
 *
 * @example
 * const stream = chachaStream(key, nonce);
 * stream.seek(1000);
 * const part = stream.xor(data);
 */
export function chachaStream(
  key: Uint8Array,
  nonce: Uint8Array,
  options?: { rounds?: 8 | 12 | 20 | null } | null,
  ...surplus: []
): Keystream {
  checkNoSurplus(surplus, 'chachaStream(key, nonce, options)');
  const rounds = checkChoice(checkOptions(options, ['rounds']).rounds ?? 20, 'rounds', [8, 12, 20]);
  return arxKeystream(CHACHA_STREAM, key, nonce, [8, 12, 24], rounds);
}

/** HChaCha20: from 4 constant words, 8 of key and 4 of input, writes an 8-word subkey. */
export function hchacha(
  constants: Uint32Array,
  key: Uint32Array,
  input: Uint32Array,
  output: Uint32Array,
  ...surplus: []
): void {
  checkNoSurplus(surplus, 'hchacha(constants, key, input, output)');
  deriveInto(chacha, constants, key, input, output);
}

/**
 * A repeatable generator over ChaCha20, for tests and simulations. Keys should come from
 * `randomBytes`.
 *
 * @example
 * const bytes = rngChacha20(seed).randomBytes(16);
 */
export function rngChacha20(seed?: Uint8Array | null, ...surplus: []): ChaChaGenerator {
  return new ChaChaGenerator(8, 20, seed, ...surplus);
}

/** As `rngChacha20`, over ChaCha8. */
export function rngChacha8(seed?: Uint8Array | null, ...surplus: []): ChaChaGenerator {
  return new ChaChaGenerator(12, 8, seed, ...surplus);
}
