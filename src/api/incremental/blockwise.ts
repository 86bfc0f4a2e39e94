// ECB and CBC, which give whole blocks and hold the rest back.

import { BLOCK_BYTES, copyOf, partOf } from '../../base/block.js';
import { wipe } from '../../base/bytes.js';
import { codedError, wrongValue } from '../../base/errors.js';
import { paddingLength } from '../../modes/padded.js';
import { BAD_PADDING } from '../aes/check.js';
import type { Bytes } from '../types.js';
import type { KeptKernel } from './kept.js';

export class Blockwise {
  /** Whether the message has PKCS#7 padding. It may change until `finish`. */
  isPadded: boolean;
  readonly #kernel: KeptKernel;
  readonly #isEncrypting: boolean;
  readonly #held = new Uint8Array(BLOCK_BYTES);
  #heldLength = 0;
  #total = 0;

  constructor(kernel: KeptKernel, isEncrypting: boolean, isPadded: boolean) {
    this.#kernel = kernel;
    this.#isEncrypting = isEncrypting;
    this.isPadded = isPadded;
  }

  /** The bytes that `update` gives for `length`. A block that may be the padded one has to wait. */
  outputLength(length: number): number {
    const waiting = this.isPadded && !this.#isEncrypting ? 1 : 0;
    const ready = Math.max(0, this.#heldLength + length - waiting);
    return ready - (ready % BLOCK_BYTES);
  }

  /** `output` has that length, and may overlap the data in any way. */
  update(data: Uint8Array, output: Uint8Array): void {
    const { length } = data;
    const held = this.#held;
    const heldLength = this.#heldLength;
    const outputLength = output.length;
    this.#total += length;
    this.#heldLength += length - outputLength;
    if (outputLength === 0) {
      held.set(data, heldLength);
      return;
    }

    // Both ends of the data are read before any output is written.
    const end = outputLength - heldLength;
    const rest = copyOf(data, end, BLOCK_BYTES);
    if (heldLength === 0) {
      this.#kernel.advance(partOf(data, 0, end), output);
    } else {
      const start = BLOCK_BYTES - heldLength;
      for (let i = 0; i < start; i++) held[heldLength + i] = data[i];
      this.#kernel.advance(held, held);
      if (start < end)
        this.#kernel.advance(data.subarray(start, end), output.subarray(BLOCK_BYTES));
      output.set(held);
    }
    held.set(rest);
    wipe(rest);
  }

  /** The last bytes of the result. */
  finish(): Bytes {
    const held = this.#held;
    if (this.isPadded && this.#isEncrypting) {
      held.fill(BLOCK_BYTES - this.#heldLength, this.#heldLength);
      return this.#lastBlock().slice();
    }
    if (this.#total % BLOCK_BYTES) throw wrongValue('data', 'a multiple of 16 bytes', this.#total);
    if (!this.isPadded) return this.#heldLength ? this.#lastBlock().slice() : new Uint8Array(0);
    const padding = this.#heldLength && paddingLength(this.#lastBlock());
    if (!padding) throw codedError('ERR_PADDING', BAD_PADDING);
    return held.slice(0, BLOCK_BYTES - padding);
  }

  wipe(): void {
    this.#kernel.wipe();
    wipe(this.#held);
  }

  #lastBlock(): Bytes {
    this.#kernel.advance(this.#held, this.#held);
    return this.#held as Bytes;
  }
}
