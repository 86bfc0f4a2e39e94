/** The API of the `aegis-aead` package, over `fleetcipher/aegis`. @module */

import {
  type Aegis,
  type AegisOptions,
  aegis128l,
  aegis128x2,
  aegis128x4,
  aegis256,
  aegis256x2,
  aegis256x4,
} from '../aegis.js';
import { managedNonce } from '../api/aead/managed-nonce.js';
import { checkChoice, checkNoSurplus, checkSized } from '../api/check.js';
import { randomBytes } from '../api/random.js';
import type { Bytes } from '../api/types.js';
import type { CodedError } from '../base/errors.js';

export { Aegis128LBsState, Aegis256BsState } from './aegis-aead/state.js';

type In = Uint8Array;
type Ad = Uint8Array | null | undefined;
type TagLen = AegisOptions['tagLength'];

/** Here the length of a given tag is taken from the tag. */
function optionsFor(tag: In): AegisOptions {
  return { tagLength: checkSized(tag, 'tag', [16, 32]).length as TagLen };
}

/** A forgery gives `null`. A bad argument still throws. */
function orNull(decrypt: () => Bytes): Bytes | null {
  try {
    return decrypt();
  } catch (error) {
    if ((error as CodedError).code === 'ERR_AUTHENTICATION') return null;
    throw error;
  }
}

/** The functions of one prefix. `choose` finds the variant from the arguments that come last. */
function adapt<Last extends unknown[]>(choose: (...last: Last) => Aegis) {
  function variant(last: Last): Aegis {
    checkNoSurplus(
      last.slice(choose.length),
      'a degree only for aegis128X and aegis256X, and last',
    );
    return choose(...last);
  }
  // Keys and nonces have the same length.
  const random = (...last: Last): Bytes => randomBytes(choose(...last).nonceLength);
  const zeros = (...last: Last): Bytes => new Uint8Array(choose(...last).nonceLength);

  return {
    createKey: random,
    createNonce: random,

    encrypt(msg: In, ad: Ad, key: In, nonce?: In | null, tagLen?: TagLen, ...last: Last): Bytes {
      const cipher = managedNonce(variant(last), nonce == null ? null : () => nonce);
      return cipher(key, ad, { tagLength: tagLen }).encrypt(msg);
    },
    decrypt(sealed: In, ad: Ad, key: In, tagLen?: TagLen, ...last: Last): Bytes | null {
      const cipher = managedNonce(variant(last));
      return orNull(() => cipher(key, ad, { tagLength: tagLen }).decrypt(sealed));
    },

    encryptDetached(msg: In, ad: Ad, key: In, nonce: In, tagLen?: TagLen, ...last: Last) {
      return variant(last)(key, nonce, ad, { tagLength: tagLen }).encryptDetached(msg);
    },
    decryptDetached(ct: In, tag: In, ad: Ad, key: In, nonce: In, ...last: Last): Bytes | null {
      const cipher = variant(last)(key, nonce, ad, optionsFor(tag));
      return orNull(() => cipher.decryptDetached(ct, tag));
    },

    encryptInPlace(data: In, ad: Ad, key: In, nonce: In, tagLen?: TagLen, ...last: Last): Bytes {
      return variant(last)(key, nonce, ad, { tagLength: tagLen }).encryptDetached(data, data).tag;
    },
    decryptInPlace(data: In, tag: In, ad: Ad, key: In, nonce: In, ...last: Last): boolean {
      const cipher = variant(last)(key, nonce, ad, optionsFor(tag));
      return orNull(() => cipher.decryptDetached(data, tag, data)) !== null;
    },

    mac(data: In, key: In, nonce?: In | null, tagLen?: TagLen, ...last: Last): Bytes {
      return variant(last).mac(data, key, nonce ?? zeros(...last), { tagLength: tagLen });
    },
    macVerify(data: In, tag: In, key: In, nonce?: In | null, ...last: Last): boolean {
      return variant(last).verifyMac(data, tag, key, nonce ?? zeros(...last), optionsFor(tag));
    },
  };
}

function byDegree(two: Aegis, four: Aegis): (degree?: 2 | 4 | null) => Aegis {
  return (degree) => (checkChoice(degree ?? 2, 'degree', [2, 4]) === 2 ? two : four);
}

export const AEGIS_128L_KEY_SIZE = 16;
export const AEGIS_128L_NONCE_SIZE = 16;
export const AEGIS_128X_KEY_SIZE = 16;
export const AEGIS_128X_NONCE_SIZE = 16;
export const AEGIS_256_KEY_SIZE = 32;
export const AEGIS_256_NONCE_SIZE = 32;
export const AEGIS_256X_KEY_SIZE = 32;
export const AEGIS_256X_NONCE_SIZE = 32;

export const {
  createKey: aegis128LCreateKey,
  createNonce: aegis128LCreateNonce,
  encrypt: aegis128LEncrypt,
  decrypt: aegis128LDecrypt,
  encryptDetached: aegis128LEncryptDetached,
  decryptDetached: aegis128LDecryptDetached,
  encryptInPlace: aegis128LEncryptDetachedInPlace,
  decryptInPlace: aegis128LDecryptDetachedInPlace,
  mac: aegis128LMac,
  macVerify: aegis128LMacVerify,
} = /* @__PURE__ */ adapt(() => aegis128l);

export const {
  createKey: aegis128X2CreateKey,
  createNonce: aegis128X2CreateNonce,
  encrypt: aegis128X2Encrypt,
  decrypt: aegis128X2Decrypt,
  encryptDetached: aegis128X2EncryptDetached,
  decryptDetached: aegis128X2DecryptDetached,
  encryptInPlace: aegis128X2EncryptDetachedInPlace,
  decryptInPlace: aegis128X2DecryptDetachedInPlace,
  mac: aegis128X2Mac,
  macVerify: aegis128X2MacVerify,
} = /* @__PURE__ */ adapt(() => aegis128x2);

export const {
  createKey: aegis128X4CreateKey,
  createNonce: aegis128X4CreateNonce,
  encrypt: aegis128X4Encrypt,
  decrypt: aegis128X4Decrypt,
  encryptDetached: aegis128X4EncryptDetached,
  decryptDetached: aegis128X4DecryptDetached,
  encryptInPlace: aegis128X4EncryptDetachedInPlace,
  decryptInPlace: aegis128X4DecryptDetachedInPlace,
  mac: aegis128X4Mac,
  macVerify: aegis128X4MacVerify,
} = /* @__PURE__ */ adapt(() => aegis128x4);

export const {
  createKey: aegis128XCreateKey,
  createNonce: aegis128XCreateNonce,
  encrypt: aegis128XEncrypt,
  decrypt: aegis128XDecrypt,
  encryptDetached: aegis128XEncryptDetached,
  decryptDetached: aegis128XDecryptDetached,
  encryptInPlace: aegis128XEncryptDetachedInPlace,
  decryptInPlace: aegis128XDecryptDetachedInPlace,
  mac: aegis128XMac,
  macVerify: aegis128XMacVerify,
} = /* @__PURE__ */ adapt(/* @__PURE__ */ byDegree(aegis128x2, aegis128x4));

export const {
  createKey: aegis256CreateKey,
  createNonce: aegis256CreateNonce,
  encrypt: aegis256Encrypt,
  decrypt: aegis256Decrypt,
  encryptDetached: aegis256EncryptDetached,
  decryptDetached: aegis256DecryptDetached,
  encryptInPlace: aegis256EncryptDetachedInPlace,
  decryptInPlace: aegis256DecryptDetachedInPlace,
  mac: aegis256Mac,
  macVerify: aegis256MacVerify,
} = /* @__PURE__ */ adapt(() => aegis256);

export const {
  createKey: aegis256X2CreateKey,
  createNonce: aegis256X2CreateNonce,
  encrypt: aegis256X2Encrypt,
  decrypt: aegis256X2Decrypt,
  encryptDetached: aegis256X2EncryptDetached,
  decryptDetached: aegis256X2DecryptDetached,
  encryptInPlace: aegis256X2EncryptDetachedInPlace,
  decryptInPlace: aegis256X2DecryptDetachedInPlace,
  mac: aegis256X2Mac,
  macVerify: aegis256X2MacVerify,
} = /* @__PURE__ */ adapt(() => aegis256x2);

export const {
  createKey: aegis256X4CreateKey,
  createNonce: aegis256X4CreateNonce,
  encrypt: aegis256X4Encrypt,
  decrypt: aegis256X4Decrypt,
  encryptDetached: aegis256X4EncryptDetached,
  decryptDetached: aegis256X4DecryptDetached,
  encryptInPlace: aegis256X4EncryptDetachedInPlace,
  decryptInPlace: aegis256X4DecryptDetachedInPlace,
  mac: aegis256X4Mac,
  macVerify: aegis256X4MacVerify,
} = /* @__PURE__ */ adapt(() => aegis256x4);

export const {
  createKey: aegis256XCreateKey,
  createNonce: aegis256XCreateNonce,
  encrypt: aegis256XEncrypt,
  decrypt: aegis256XDecrypt,
  encryptDetached: aegis256XEncryptDetached,
  decryptDetached: aegis256XDecryptDetached,
  encryptInPlace: aegis256XEncryptDetachedInPlace,
  decryptInPlace: aegis256XDecryptDetachedInPlace,
  mac: aegis256XMac,
  macVerify: aegis256XMacVerify,
} = /* @__PURE__ */ adapt(/* @__PURE__ */ byDegree(aegis256x2, aegis256x4));

// The bitsliced forms. No engine here has tables, so they are other names for the plain ones.
export {
  AEGIS_128L_KEY_SIZE as AEGIS_128L_BS_KEY_SIZE,
  AEGIS_128L_NONCE_SIZE as AEGIS_128L_BS_NONCE_SIZE,
  AEGIS_256_KEY_SIZE as AEGIS_256_BS_KEY_SIZE,
  AEGIS_256_NONCE_SIZE as AEGIS_256_BS_NONCE_SIZE,
  aegis128LCreateKey as aegis128LBsCreateKey,
  aegis128LCreateNonce as aegis128LBsCreateNonce,
  aegis128LDecrypt as aegis128LBsDecrypt,
  aegis128LDecryptDetached as aegis128LBsDecryptDetached,
  aegis128LDecryptDetachedInPlace as aegis128LBsDecryptDetachedInPlace,
  aegis128LEncrypt as aegis128LBsEncrypt,
  aegis128LEncryptDetached as aegis128LBsEncryptDetached,
  aegis128LEncryptDetachedInPlace as aegis128LBsEncryptDetachedInPlace,
  aegis128LMac as aegis128LBsMac,
  aegis128LMacVerify as aegis128LBsMacVerify,
  aegis256CreateKey as aegis256BsCreateKey,
  aegis256CreateNonce as aegis256BsCreateNonce,
  aegis256Decrypt as aegis256BsDecrypt,
  aegis256DecryptDetached as aegis256BsDecryptDetached,
  aegis256DecryptDetachedInPlace as aegis256BsDecryptDetachedInPlace,
  aegis256Encrypt as aegis256BsEncrypt,
  aegis256EncryptDetached as aegis256BsEncryptDetached,
  aegis256EncryptDetachedInPlace as aegis256BsEncryptDetachedInPlace,
  aegis256Mac as aegis256BsMac,
  aegis256MacVerify as aegis256BsMacVerify,
};
