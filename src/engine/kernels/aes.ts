// AES keys have 16, 24 or 32 bytes. One expanded key serves all of `ECB_ENCRYPT`, `CBC_ENCRYPT`,
// `CTR`, `CFB`, `CFB8`, `OFB` and `WRAP_PASS`.

import wasm from '#wasm/aes';
import {
  cbcDecrypt,
  cbcEncrypt,
  cfb,
  cfb8,
  cmac,
  ecbDecrypt,
  ecbEncrypt,
  ofb,
} from '../../portable/aes/chaining.js';
import { ctr } from '../../portable/aes/counter.js';
import { gcm, gcmSiv } from '../../portable/aes/gcm.js';
import { ghash, polyval } from '../../portable/aes/polyval.js';
import { unwrapPass, wrapPass } from '../../portable/aes/wrap.js';
import { xtsDecrypt, xtsEncrypt } from '../../portable/aes/xts.js';
import * as abi from '../abi.js';
import type { Family } from '../backends/backend.js';
import type { Kernel } from '../operation.js';

export const AES: Family = { wasm };

// Whole blocks.
export const ECB_ENCRYPT: Kernel = {
  family: AES,
  definition: abi.ECB_ENCRYPT,
  portable: ecbEncrypt,
};
export const ECB_DECRYPT: Kernel = {
  family: AES,
  definition: abi.ECB_DECRYPT,
  portable: ecbDecrypt,
};
/** `AUTHENTICATE` is CBC-MAC, with zeros to fill the last block. The tag is the chaining value. */
export const CBC_ENCRYPT: Kernel = {
  family: AES,
  definition: abi.CBC_ENCRYPT,
  portable: cbcEncrypt,
};
export const CBC_DECRYPT: Kernel = {
  family: AES,
  definition: abi.CBC_DECRYPT,
  portable: cbcDecrypt,
};

/** The nonce is the first counter block, and the option says which part of it counts. */
export const CTR: Kernel = { family: AES, definition: abi.CTR, portable: ctr };
export const CFB: Kernel = { family: AES, definition: abi.CFB, portable: cfb };
export const CFB8: Kernel = { family: AES, definition: abi.CFB8, portable: cfb8 };
export const OFB: Kernel = { family: AES, definition: abi.OFB, portable: ofb };

// Whole blocks under the data key. The nonce is the encrypted tweak, and the tag is the next one.
export const XTS_ENCRYPT: Kernel = {
  family: AES,
  definition: abi.XTS_ENCRYPT,
  portable: xtsEncrypt,
};
export const XTS_DECRYPT: Kernel = {
  family: AES,
  definition: abi.XTS_DECRYPT,
  portable: xtsDecrypt,
};

// One pass over 8-byte halves. The nonce is A before it and the tag A after it, and the counter is
// t for the first half handled. Unwrapping goes from the last half to the first.
export const UNWRAP_PASS: Kernel = {
  family: AES,
  definition: abi.UNWRAP_PASS,
  portable: unwrapPass,
};
export const WRAP_PASS: Kernel = { family: AES, definition: abi.WRAP_PASS, portable: wrapPass };

/** The nonce has 12 bytes, or is the 16 bytes of J0. */
export const GCM: Kernel = { family: AES, definition: abi.GCM, portable: gcm };
export const GCM_SIV: Kernel = { family: AES, definition: abi.GCM_SIV, portable: gcmSiv };

// A 16-byte key. Each `AUTHENTICATE` fills its last block with zeros.
export const GHASH: Kernel = { family: AES, definition: abi.GHASH, portable: ghash };
export const POLYVAL: Kernel = { family: AES, definition: abi.POLYVAL, portable: polyval };

export const CMAC: Kernel = { family: AES, definition: abi.CMAC, portable: cmac };
