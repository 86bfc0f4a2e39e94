/** The host's Web Crypto object, as noble 0.5 and 1 export it. @module */

import { codedError } from './base/errors.js';

export { randomBytes } from './api/random.js';

function hostCrypto(): typeof globalThis.crypto {
  return globalThis.crypto;
}

/** `globalThis.crypto`, which some hosts lack. */
export const crypto: typeof globalThis.crypto = /* @__PURE__ */ hostCrypto();

export function getWebcryptoSubtle(): typeof globalThis.crypto.subtle {
  const subtle = hostCrypto()?.subtle;
  if (subtle) return subtle;
  throw codedError('ERR_ENGINE_UNAVAILABLE', 'crypto.subtle must be defined: browsers need HTTPS');
}
