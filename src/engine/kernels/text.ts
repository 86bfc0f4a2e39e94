import wasm from '#wasm/text';
import { text } from '../../portable/text/kernel.js';
import * as abi from '../abi.js';
import type { Kernel } from '../operation.js';

/** Hex and base64, in place. `crates/core/src/text/mod.rs` describes its data. */
export const DIGITS: Kernel = { family: { wasm }, definition: abi.DIGITS, portable: text };
