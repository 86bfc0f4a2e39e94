// Node's public-key functions, which all throw. They exist because packages import them, or test
// for them, even where they only use secret keys.

import { noPublicKeys } from './errors.js';

type Refusal = (...args: unknown[]) => never;

function refusal(name: string): Refusal {
  return () => {
    throw noPublicKeys(name);
  };
}

export const createDiffieHellman: Refusal = /* @__PURE__ */ refusal('createDiffieHellman');
export const createDiffieHellmanGroup: Refusal = /* @__PURE__ */ refusal(
  'createDiffieHellmanGroup',
);
export const createECDH: Refusal = /* @__PURE__ */ refusal('createECDH');
export const createPrivateKey: Refusal = /* @__PURE__ */ refusal('createPrivateKey');
export const createPublicKey: Refusal = /* @__PURE__ */ refusal('createPublicKey');
export const createSign: Refusal = /* @__PURE__ */ refusal('createSign');
export const createVerify: Refusal = /* @__PURE__ */ refusal('createVerify');
export const decapsulate: Refusal = /* @__PURE__ */ refusal('decapsulate');
export const diffieHellman: Refusal = /* @__PURE__ */ refusal('diffieHellman');
export const encapsulate: Refusal = /* @__PURE__ */ refusal('encapsulate');
export const generateKeyPair: Refusal = /* @__PURE__ */ refusal('generateKeyPair');
export const generateKeyPairSync: Refusal = /* @__PURE__ */ refusal('generateKeyPairSync');
export const getDiffieHellman: Refusal = /* @__PURE__ */ refusal('getDiffieHellman');
export const privateDecrypt: Refusal = /* @__PURE__ */ refusal('privateDecrypt');
export const privateEncrypt: Refusal = /* @__PURE__ */ refusal('privateEncrypt');
export const publicDecrypt: Refusal = /* @__PURE__ */ refusal('publicDecrypt');
export const publicEncrypt: Refusal = /* @__PURE__ */ refusal('publicEncrypt');
export const sign: Refusal = /* @__PURE__ */ refusal('sign');
export const verify: Refusal = /* @__PURE__ */ refusal('verify');
