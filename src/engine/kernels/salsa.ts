import wasm from '#wasm/salsa';
import { salsaStream, secretbox } from '../../portable/arx/salsa.js';
import type { Family, Kernel } from '../operation.js';

const SALSA: Family = { id: 2, wasm };

// Both take a nonce of 8 or 24 bytes, and the number of rounds as their option.
export const SALSA_STREAM: Kernel = { family: SALSA, id: 0, portable: salsaStream };
export const SECRETBOX: Kernel = { family: SALSA, id: 1, portable: secretbox, tagFirst: true };
