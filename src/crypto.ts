/** The host's Web Crypto object, as noble 1 exports it. @module */

function hostCrypto(): typeof globalThis.crypto {
  return globalThis.crypto;
}

/** `globalThis.crypto`, which some hosts lack. */
export const crypto: typeof globalThis.crypto = /* @__PURE__ */ hostCrypto();
