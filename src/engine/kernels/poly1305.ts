import wasm from '#wasm/poly1305';
import { poly1305 } from '../../portable/poly1305.js';
import type { Kernel } from '../operation.js';

export const POLY1305: Kernel = { family: { id: 3, wasm }, id: 0, portable: poly1305 };
