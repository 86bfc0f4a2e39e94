import wasm from '#wasm/salsa';
import { salsaStream, secretbox } from '../../portable/arx/salsa.js';
import * as abi from '../abi.js';
import type { Family } from '../backends/backend.js';
import type { Kernel } from '../operation.js';

const SALSA: Family = { wasm };

// Both take a nonce of 8 or 24 bytes, and the number of rounds as their option.
export const SALSA_STREAM: Kernel = {
  family: SALSA,
  definition: abi.SALSA_STREAM,
  portable: salsaStream,
};
export const SECRETBOX: Kernel = {
  family: SALSA,
  definition: abi.SECRETBOX,
  portable: secretbox,
  tagFirst: true,
};
