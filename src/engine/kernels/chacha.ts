import wasm from '#wasm/chacha';
import { chachaPoly1305, chachaStream } from '../../portable/arx/chacha.js';
import type { Family, Kernel } from '../operation.js';

export const CHACHA: Family = { id: 1, wasm };

// Both take a nonce of 8, 12 or 24 bytes, and the number of rounds as their option.
export const CHACHA_STREAM: Kernel = { family: CHACHA, id: 0, portable: chachaStream };
export const CHACHA_POLY1305: Kernel = { family: CHACHA, id: 1, portable: chachaPoly1305 };
