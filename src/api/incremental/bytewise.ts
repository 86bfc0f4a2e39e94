// Stream modes and AEADs, which give as many bytes as they take.
//
// A kernel can stop only between blocks. But no byte of a result depends on the input after it. So
// a block that is still filling is run as it stands, from a state that stays where it was, and run
// again when more of it has come.

import { copyOf, partOf } from '../../base/block.js';
import { isShifted, wipe } from '../../base/bytes.js';
import type { FINISH, VERIFY } from '../../engine/abi.js';
import type { KeptKernel } from './kept.js';

export class Bytewise {
  readonly #kernel: KeptKernel;
  /** The input of the block that is filling, and the result of running it. */
  readonly #block: Uint8Array;
  readonly #result: Uint8Array;
  #filled = 0;

  constructor(kernel: KeptKernel, blockSize: number) {
    this.#kernel = kernel;
    this.#block = new Uint8Array(blockSize);
    this.#result = new Uint8Array(blockSize);
  }

  /** The bytes that `update` gives for `length`. */
  outputLength(length: number): number {
    return length;
  }

  /** `output` has that length, and may overlap the data in any way. */
  update(data: Uint8Array, output: Uint8Array): void {
    const { length } = data;
    const blockSize = this.#block.length;
    if (this.#filled === 0 && length % blockSize === 0) {
      if (length > 0) this.#kernel.advance(data, output);
      return;
    }
    let input = data;
    if (isShifted(data, output)) {
      output.set(data);
      input = output;
    }
    const start = this.#filled > 0 ? Math.min(length, blockSize - this.#filled) : 0;
    const end = length - ((length - start) % blockSize);
    if (start > 0) this.#fill(input, output, 0, start);
    if (start < end) this.#kernel.advance(partOf(input, start, end), partOf(output, start, end));
    if (end < length) this.#fill(input, output, end, length);
  }

  /** Writes the tag of an AEAD, or says whether it holds. */
  finish(step: typeof FINISH | typeof VERIFY, tag: Uint8Array): boolean {
    const last = copyOf(this.#block, 0, this.#filled);
    const isAuthentic = this.#kernel.finish(step, last, tag);
    wipe(last);
    return isAuthentic;
  }

  wipe(): void {
    this.#kernel.wipe();
    wipe(this.#block, this.#result);
  }

  /** Takes bytes that fit in the block. */
  #fill(input: Uint8Array, output: Uint8Array, start: number, end: number): void {
    const block = this.#block;
    const result = this.#result;
    const shift = this.#filled - start;
    for (let i = start; i < end; i++) block[i + shift] = input[i];
    this.#filled = (end + shift) % block.length;
    if (this.#filled > 0) this.#kernel.peek(block, result);
    else this.#kernel.advance(block, result);
    for (let i = start; i < end; i++) output[i] = result[i + shift];
  }
}
