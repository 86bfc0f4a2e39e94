import { compiled } from '#wasm/kdf';
import { OUTSIDE_FRAME } from '../../portable/hash.js';
import * as abi from '../abi.js';
import type { Family } from '../backends/backend.js';
import { instantiatePerCall } from '../backends/wasm-per-call.js';
import type { Kernel } from './kernel.js';

export const KDF: Family = {
  wasm: compiled && (() => instantiatePerCall((compiled as () => WebAssembly.Module)())),
};

export const PBKDF2: Kernel = { family: KDF, definition: abi.PBKDF2, portable: OUTSIDE_FRAME };
export const SCRYPT: Kernel = { family: KDF, definition: abi.SCRYPT, portable: OUTSIDE_FRAME };
export const ARGON2ID: Kernel = { family: KDF, definition: abi.ARGON2ID, portable: OUTSIDE_FRAME };
