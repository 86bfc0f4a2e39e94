import wasm from '#wasm/many';
import * as abi from '../abi.js';
import type { Kernel } from './kernel.js';

/** XChaCha20-Poly1305 over a table of messages. The js engine has no lanes, and so none of its steps. */
export const SEALED_MESSAGES: Kernel = {
  family: { wasm },
  definition: abi.SEALED_MESSAGES,
  portable: { keyBytes: 0, stateBytes: 0, setKey() {} },
};
