// The frame is the block of memory through which every engine is called. The other side of this
// layout is `crates/core/src/frame.rs`.

/** Byte offsets. The header, at 0, is written by `engine/backends/header.ts`. */
export const KEY_AT = 64;
export const NONCE_AT = 128;
export const STATE_AT = 192;
/** The window holds the data and the tag, in either order, and then the associated data. */
export const WINDOW_AT = 4096;
export const FRAME_BYTES = 70656;

/** The most data and associated data that fit in the window beside the longest tag. */
export const WINDOW_ROOM = 66496;

// The steps of an operation, as bits. They run in this order.

/** Expand the key. Without this step, the key is the state that a `KEEP` left. */
export const KEY = 1;
/** Begin a message. Every operation has this step, unless it continues a kept state. */
export const START = 2;
/** Take in the associated data. */
export const ABSORB = 4;
/** Take the data into the tag, and write nothing. */
export const AUTHENTICATE = 8;
export const ENCRYPT = 16;
export const DECRYPT = 32;
/** Write the tag. */
export const FINISH = 64;
/** Compare the tag, and stop if it differs. */
export const VERIFY = 128;
/** Apply the keystream, and leave the tag alone. */
export const XOR = 256;
/** Keep the state for a later operation. */
export const KEEP = 512;

/** The steps that write the output. */
export const WRITES: number = ENCRYPT | DECRYPT | XOR;

/** What an engine is told about an operation, beside the bytes in its frame. */
export interface Request {
  steps: number;
  key: Uint8Array;
  nonce: Uint8Array;
  aad: Uint8Array;
  tagLength: number;
  /** A number whose meaning the algorithm gives, such as its rounds. */
  option: number;
  /** The number of the first block, in two halves of 32 bits. */
  counterLow: number;
  counterHigh: number;
}
