// What a cipher object drives: one message of one algorithm.

import type { Start } from '../../../api/incremental/begin.js';

/** Its key and nonce are copies of the right lengths, which the message then owns. */
export interface Beginning extends Start {
  /** The only length that a tag may have, if the algorithm has one. */
  readonly tagLength: number;
}

/** A message lacks the methods that its algorithm has no use for. */
export interface Message {
  /** Gives a result from `allocate`. */
  update(data: Uint8Array): Uint8Array;
  /** Gives the last bytes, if there are any. */
  finish(): Uint8Array | undefined;
  /** Comes last, however the message ends. */
  wipe(): void;
  /** Takes a copy to own. Returns false if it is too late for that. */
  addAad?(aad: Uint8Array, plaintextLength: number | undefined): boolean;
  /** Takes a copy to own. Returns false if there already is one. */
  claimTag?(tag: Uint8Array): boolean;
  setPadding?(isPadded: boolean): void;
  /** After `finish` of an encryption. */
  readonly tag?: Uint8Array;
}
