// AES keys have 16, 24 or 32 bytes. One expanded key serves all of `ECB_ENCRYPT`, `CBC_ENCRYPT`,
// `CTR`, `CFB`, `CFB8` and `WRAP_PASS`.

import wasm from '#wasm/aes';
import {
  cbcDecrypt,
  cbcEncrypt,
  cfb,
  cfb8,
  cmac,
  ecbDecrypt,
  ecbEncrypt,
} from '../../portable/aes/chaining.js';
import { ctr } from '../../portable/aes/counter.js';
import { gcm, gcmSiv } from '../../portable/aes/gcm.js';
import { ghash, polyval } from '../../portable/aes/polyval.js';
import { unwrapPass, wrapPass } from '../../portable/aes/wrap.js';
import { xtsDecrypt, xtsEncrypt } from '../../portable/aes/xts.js';
import type { Family, Kernel } from '../operation.js';

export { COUNT_FIRST_WORD, COUNT_LAST_WORD } from '../../portable/aes/counter.js';

const family: Family = { id: 4, wasm };

// Whole blocks.
export const ECB_ENCRYPT: Kernel = { family, id: 0, portable: ecbEncrypt };
export const ECB_DECRYPT: Kernel = { family, id: 1, portable: ecbDecrypt };
/** `AUTHENTICATE` is CBC-MAC, with zeros to fill the last block. The tag is the chaining value. */
export const CBC_ENCRYPT: Kernel = { family, id: 2, portable: cbcEncrypt };
export const CBC_DECRYPT: Kernel = { family, id: 3, portable: cbcDecrypt };

/** The nonce is the first counter block, and the option says which part of it counts. */
export const CTR: Kernel = { family, id: 4, portable: ctr };
export const CFB: Kernel = { family, id: 5, portable: cfb };
export const CFB8: Kernel = { family, id: 6, portable: cfb8 };

// Whole blocks under the data key. The nonce is the encrypted tweak, and the tag is the next one.
export const XTS_ENCRYPT: Kernel = { family, id: 7, portable: xtsEncrypt };
export const XTS_DECRYPT: Kernel = { family, id: 8, portable: xtsDecrypt };

// One pass over 8-byte halves. The nonce is A before it and the tag A after it, and the counter is
// t for the first half handled. Unwrapping goes from the last half to the first.
export const UNWRAP_PASS: Kernel = { family, id: 9, portable: unwrapPass };
export const WRAP_PASS: Kernel = { family, id: 10, portable: wrapPass };

/** The nonce has 12 bytes, or is the 16 bytes of J0. */
export const GCM: Kernel = { family, id: 11, portable: gcm };
export const GCM_SIV: Kernel = { family, id: 12, portable: gcmSiv };

// A 16-byte key. Each `AUTHENTICATE` fills its last block with zeros.
export const GHASH: Kernel = { family, id: 13, portable: ghash };
export const POLYVAL: Kernel = { family, id: 14, portable: polyval };

export const CMAC: Kernel = { family, id: 15, portable: cmac };
