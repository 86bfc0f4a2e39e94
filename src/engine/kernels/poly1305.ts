import wasm from '#wasm/poly1305';
import { poly1305 } from '../../portable/poly1305.js';
import * as abi from '../abi.js';
import type { Kernel } from '../operation.js';

export const POLY1305: Kernel = {
  family: { wasm },
  definition: abi.POLY1305_MAC,
  portable: poly1305,
};
