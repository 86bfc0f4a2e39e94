import wasm from '#wasm/aegis';
import { aegisCipher, aegisMac } from '../../portable/aegis/cipher.js';
import { aegis128, aegis256 } from '../../portable/aegis/variants.js';
import * as abi from '../abi.js';
import type { Family } from '../backends/backend.js';
import type { Kernel } from '../operation.js';

const family: Family = { wasm };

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
  aead: { family, definition: abi.AEGIS_128, portable: /* @__PURE__ */ aegisCipher(aegis128) },
  mac: { family, definition: abi.AEGIS_128_MAC, portable: /* @__PURE__ */ aegisMac(aegis128) },
};

export const AEGIS_256: AegisKernels = {
  keyLength: 32,
  rate: 16,
  aead: { family, definition: abi.AEGIS_256, portable: /* @__PURE__ */ aegisCipher(aegis256) },
  mac: { family, definition: abi.AEGIS_256_MAC, portable: /* @__PURE__ */ aegisMac(aegis256) },
};
