import { compiled } from '#wasm/kdf';
import { OUTSIDE_FRAME } from '../../portable/hash.js';
import { instantiatePerCall } from '../backends/wasm-per-call.js';
import type { Family, Kernel } from '../operation.js';

export const KDF: Family = {
  id: 7,
  wasm: compiled && (() => instantiatePerCall((compiled as () => WebAssembly.Module)())),
};

export const PBKDF2: Kernel = { family: KDF, id: 0, portable: OUTSIDE_FRAME };
export const SCRYPT: Kernel = { family: KDF, id: 1, portable: OUTSIDE_FRAME };
export const ARGON2ID: Kernel = { family: KDF, id: 2, portable: OUTSIDE_FRAME };
