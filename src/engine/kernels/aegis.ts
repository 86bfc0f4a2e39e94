import wasm from '#wasm/aegis';
import { aegisCipher, aegisMac } from '../../portable/aegis/cipher.js';
import { aegis128, aegis256 } from '../../portable/aegis/variants.js';
import type { Family, Kernel } from '../operation.js';

const family: Family = { id: 5, wasm };

/** The kernels for one key size. Their option is the degree: 1, 2 or 4. */
export interface AegisKernels {
  /** Also the length of the nonce. */
  readonly keyLength: number;
  /** The bytes that one update takes in, at degree 1. */
  readonly rate: number;
  readonly aead: Kernel;
  readonly mac: Kernel;
}

export const AEGIS_128: AegisKernels = {
  keyLength: 16,
  rate: 32,
  aead: { family, id: 0, portable: /* @__PURE__ */ aegisCipher(aegis128) },
  mac: { family, id: 2, portable: /* @__PURE__ */ aegisMac(aegis128) },
};

export const AEGIS_256: AegisKernels = {
  keyLength: 32,
  rate: 16,
  aead: { family, id: 1, portable: /* @__PURE__ */ aegisCipher(aegis256) },
  mac: { family, id: 3, portable: /* @__PURE__ */ aegisMac(aegis256) },
};
