// Where AEGIS keeps things in the state area of the frame. The key comes first. Names that end in
// `_AT` are byte offsets into the frame, and the others are word offsets into the state area.

import { STATE_AT } from '../../engine/abi.js';
import { PLANES } from '../aes/planes.js';

export const DEGREE = 8;
/** The bytes of associated data and of message so far, as two doubles. */
export const LENGTHS = 10;
/** Two blocks on their way into or out of the state. */
export const TEXT = 16;
/** A block that stays zero. */
export const ZERO_AT: number = STATE_AT + 96;
/** Room for the most that one update takes in. */
export const SCRATCH_AT: number = STATE_AT + 128;
export const SCRATCH_BYTES = 128;
/** Four lanes of 32 words, which end before the S-box's `PLANES`. */
export const LANES = 64;
/** The lane that is being worked on. */
export const STATE: number = PLANES + 32;
export const END_AT: number = STATE_AT + 4 * (STATE + 32);
