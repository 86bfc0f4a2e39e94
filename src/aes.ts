/** AES and its modes. Keys have 16, 24 or 32 bytes, unless a mode says otherwise. @module */

import {
  type AesAead,
  defineCcm,
  defineGcm,
  defineGcmSiv,
  defineSiv,
  defineXaes,
  type GcmOptions,
  type SivFactory,
  type VariableNonce,
} from './api/aes/aead.js';
import { AES_KEY_LENGTHS, checkAesKey } from './api/aes/check.js';
import type { BlockOpts, CipherFactory } from './api/aes/cipher.js';
import { AesGenerator } from './api/aes/generator.js';
import { defineKw, defineKwp } from './api/aes/key-wrap.js';
import { counterKeystream, defineBlockMode, defineStreamMode, defineXts } from './api/aes/modes.js';
import {
  ctr32,
  ctrCounter,
  decrypt,
  decryptBlock,
  encrypt,
  encryptBlock,
  expandKeyDecLE,
  expandKeyLE,
} from './api/aes/unsafe.js';
import { checkNoSurplus } from './api/check.js';
import { defineMac, Mac } from './api/hash/mac.js';
import type { CMac, Keystream } from './api/types.js';
import {
  CBC_DECRYPT,
  CBC_ENCRYPT,
  CFB,
  CFB8,
  CMAC,
  CTR,
  ECB_DECRYPT,
  ECB_ENCRYPT,
  OFB,
} from './engine/kernels/aes.js';

export type { BlockOpts, GcmOptions };

type WithNonce<Rest extends unknown[] = []> = CipherFactory<[nonce: Uint8Array, ...Rest]> & {
  nonceLength: number;
};
type Padding = [options?: BlockOpts | null];

/**
 * AES-GCM (SP 800-38D). The nonce has 12 bytes, or any length from 8, and must never repeat. Count
 * the nonces, or use `xaes256gcm` for random ones.
 *
 * @example
 * const sealed = gcm(key, nonce, aad).encrypt(data);
 */
export const gcm: AesAead<GcmOptions> & VariableNonce = /* @__PURE__ */ defineGcm();

/**
 * AES-GCM-SIV (RFC 8452), with a 12-byte nonce. A repeated nonce shows only whether two messages
 * are the same.
 *
 * @example
 * const sealed = gcmsiv(key, nonce, aad).encrypt(data);
 */
export const gcmsiv: AesAead & VariableNonce = /* @__PURE__ */ defineGcmSiv();

/** The name that `gcmsiv` has in noble 1. For RFC 5297, see `aessiv`. */
export const siv: AesAead & VariableNonce = gcmsiv;

/**
 * XAES-256-GCM: a 32-byte key and a 24-byte nonce, which is long enough to be random.
 *
 * @example
 * const sealed = xaes256gcm(key, nonce, aad).encrypt(data);
 */
export const xaes256gcm: AesAead = /* @__PURE__ */ defineXaes();

/**
 * AES-CCM (SP 800-38C). The nonce has 7 to 13 bytes and must never repeat. The longer it is, the
 * shorter the longest message: under 16 MiB with 12 bytes.
 *
 * @example
 * const sealed = ccm(key, nonce, aad, { tagLength: 8 }).encrypt(data);
 */
export const ccm: AesAead & VariableNonce = /* @__PURE__ */ defineCcm();

/**
 * AES-SIV (RFC 5297): a key of 32, 48 or 64 bytes, and up to 126 strings of associated data. It is
 * deterministic, unless the last of them is a nonce.
 *
 * @example
 * const sealed = aessiv(key, aad, nonce).encrypt(data);
 */
export const aessiv: SivFactory = /* @__PURE__ */ defineSiv();

/**
 * AES-CTR. The nonce is the first 16-byte counter block. Not authenticated.
 *
 * @example
 * const ciphertext = ctr(key, counterBlock).encrypt(data);
 */
export const ctr: WithNonce = /* @__PURE__ */ defineStreamMode(CTR);

/**
 * The keystream of `ctr`, seekable. Not authenticated.
 *
 * @example
 * const stream = ctrStream(key, counterBlock);
 * stream.seek(1000);
 * const part = stream.xor(data);
 */
export function ctrStream(key: Uint8Array, counterBlock: Uint8Array, ...surplus: []): Keystream {
  checkNoSurplus(surplus, 'ctrStream(key, counterBlock)');
  return counterKeystream(key, counterBlock);
}

/**
 * AES-CBC with PKCS#7 padding. The 16-byte IV must be unpredictable. Not authenticated: check a MAC
 * before decrypting, or padding errors give the plaintext away.
 *
 * @example
 * const ciphertext = cbc(key, iv).encrypt(data);
 */
export const cbc: WithNonce<Padding> = /* @__PURE__ */ defineBlockMode(
  'cbc',
  CBC_ENCRYPT,
  CBC_DECRYPT,
);

/** AES-ECB with PKCS#7 padding. Equal blocks stay equal, so it suits only building other things. */
export const ecb: CipherFactory<Padding> = /* @__PURE__ */ defineBlockMode(
  'ecb',
  ECB_ENCRYPT,
  ECB_DECRYPT,
);

/** AES-CFB with 128-bit segments. The 16-byte IV must be unpredictable. Not authenticated. */
export const cfb: WithNonce = /* @__PURE__ */ defineStreamMode(CFB);

/** `cfb` with 8-bit segments, which takes a block of AES for each byte. Not authenticated. */
export const cfb8: WithNonce = /* @__PURE__ */ defineStreamMode(CFB8);

/** AES-OFB. The 16-byte IV must never repeat. Not authenticated. */
export const ofb: WithNonce = /* @__PURE__ */ defineStreamMode(OFB);

/**
 * XTS-AES (IEEE 1619), for disk sectors of 16 bytes to 16 MiB. The key has 32 or 64 bytes, and the
 * tweak is the sector's number in 16 little-endian bytes. Not authenticated.
 *
 * @example
 * const ciphertext = xts(key, tweak).encrypt(sector);
 */
export const xts: WithNonce = /* @__PURE__ */ defineXts();

/**
 * AES-KW (RFC 3394), for keys of 16 bytes or more, in multiples of 8.
 *
 * @example
 * const wrapped = aeskw(wrappingKey).encrypt(key);
 */
export const aeskw: CipherFactory<[]> = /* @__PURE__ */ defineKw();

/** AES-KWP (RFC 5649): key wrapping for any length from 1 byte. */
export const aeskwp: CipherFactory<[]> = /* @__PURE__ */ defineKwp();

/**
 * AES-CMAC (RFC 4493): a 16-byte tag. Compare tags with `equalBytes`.
 *
 * @example
 * const tag = cmac(message, key);
 * const same = cmac.create(key).update(message).digest();
 */
export const cmac: CMac = /* @__PURE__ */ defineMac(
  CMAC,
  AES_KEY_LENGTHS,
  (key, ...surplus: []) => new Mac(CMAC, checkAesKey(key), ...surplus),
);

export type AesCtrDrbg = (seed: Uint8Array, personalization?: Uint8Array | null) => AesGenerator;

/**
 * CTR_DRBG (SP 800-90A) over AES-128, from a 32-byte seed. It is repeatable, for tests and
 * protocols. Keys should come from `randomBytes`.
 *
 * @example
 * const bytes = rngAesCtrDrbg128(seed).randomBytes(16);
 */
export const rngAesCtrDrbg128: AesCtrDrbg = (...args) => new AesGenerator(16, ...args);

/** As `rngAesCtrDrbg128`, over AES-256 and from a 48-byte seed. */
export const rngAesCtrDrbg256: AesCtrDrbg = (...args) => new AesGenerator(32, ...args);

/** noble's helpers for single blocks and counters. `xk` must come from one of the first two. */
export const unsafe = {
  expandKeyLE,
  expandKeyDecLE,
  encrypt,
  decrypt,
  encryptBlock,
  decryptBlock,
  ctrCounter,
  ctr32,
};
