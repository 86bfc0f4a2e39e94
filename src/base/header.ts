import type { Definition } from '../engine/abi.js';

/** What an engine is told about a call, beside the bytes in its frame. It holds only numbers. */
export interface Header {
  readonly definition: Definition;
  readonly steps: number;
  /** 0 without the `KEY` step. */
  readonly keyLength: number;
  readonly nonceLength: number;
  /** A number whose meaning the algorithm gives, such as its rounds. */
  readonly option: number;
  /** The number of the first block, in two halves of 32 bits. */
  readonly counterLow: number;
  readonly counterHigh: number;
  // The window holds the data and the tag, in either order, and then the associated data.
  readonly dataLength: number;
  readonly tagLength: number;
  readonly aadLength: number;
  readonly tagFirst: boolean;
}
