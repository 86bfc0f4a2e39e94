// Where AEGIS keeps things in the state area of the frame.

import { STATE_AT } from '../../base/frame.js';

// Word offsets. The key comes first.
export const DEGREE = 8;
/** The bytes of associated data and of message so far, as two doubles. */
export const LENGTHS = 10;
/** Two blocks on their way into or out of the state. */
export const TEXT = 16;
/** The input of the S-box, and then its output. */
export const ROUND = 32;
/** The lane that is being worked on. */
export const STATE = 64;
/** Four lanes of 32 words. */
export const LANES = 96;

// Byte addresses.
/** 128 bytes, the most that one update takes in. */
export const SCRATCH_AT: number = STATE_AT + 4 * (LANES + 128);
/** A block that stays zero. */
export const ZERO_AT: number = SCRATCH_AT + 128;
export const END_AT: number = ZERO_AT + 16;
