import wasm from '#wasm/chacha';
import { chachaPoly1305, chachaStream } from '../../portable/arx/chacha.js';
import * as abi from '../abi.js';
import type { Family } from '../backends/backend.js';
import type { Kernel } from '../operation.js';

export const CHACHA: Family = { wasm };

// Both take a nonce of 8, 12 or 24 bytes, and the number of rounds as their option.
export const CHACHA_STREAM: Kernel = {
  family: CHACHA,
  definition: abi.CHACHA_STREAM,
  portable: chachaStream,
};
export const CHACHA_POLY1305: Kernel = {
  family: CHACHA,
  definition: abi.CHACHA_POLY1305,
  portable: chachaPoly1305,
};
