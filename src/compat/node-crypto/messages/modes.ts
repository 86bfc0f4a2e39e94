// The modes of AES that take pieces of any length and do not authenticate.
//
// Most messages are one short `update`. Such a piece is run as if it were the whole message, in one
// call into the engine in place of three. If anything but `final` follows, it is run again in pieces.

import { modeStep } from '../../../api/incremental/begin.js';
import type { ModeParts } from '../../../api/incremental/parts.js';
import { BLOCK_BYTES, copyOf } from '../../../base/block.js';
import { EMPTY, wipe } from '../../../base/bytes.js';
import { KEY, START } from '../../../engine/abi.js';
import { operation } from '../../../engine/operation.js';
import { paddingLength } from '../../../modes/padded.js';
import { providerError } from '../errors.js';
import { HeldBytes, MOST_HELD_BYTES } from '../held.js';
import { allocate } from '../results.js';
import { blockModeMessage, streamModeMessage } from './pieces.js';
import type { Beginning, Message } from './types.js';

/** Where a padded message is run. It holds only zeros between calls. */
let scratch: ArrayBuffer | undefined;

export class ModeMessage implements Message {
  readonly #parts: ModeParts;
  readonly #beginning: Beginning;
  /** The data so far is in at most one of these. */
  readonly #first = new HeldBytes();
  #pieces: Message | undefined;
  /** With ECB and CBC, the end of the first piece's result, which waits for `finish`. */
  #lastBlock = EMPTY;

  constructor(parts: ModeParts, beginning: Beginning) {
    this.#parts = parts;
    this.#beginning = beginning;
  }

  update(data: Uint8Array): Uint8Array {
    const { length } = data;
    const isFirst = !this.#pieces && this.#first.bytes.length === 0;
    if (!isFirst || !this.#couldBeWhole(length) || !this.#first.add(data, length)) {
      return this.#begun().update(data);
    }
    if (this.#parts.takesWholeBlocks) return this.#runPadded(this.#first.bytes);
    const output = allocate(length);
    this.#run(this.#first.bytes, output);
    return output;
  }

  finish(): Uint8Array | undefined {
    if (this.#first.bytes.length === 0) return this.#begun().finish();
    if (!this.#parts.takesWholeBlocks) return undefined;
    if (this.#beginning.isEncrypting) return this.#lastBlock;
    const padding = paddingLength(this.#lastBlock);
    if (!padding) throw providerError('BAD_DECRYPT');
    return copyOf(this.#lastBlock, 0, BLOCK_BYTES - padding);
  }

  setPadding(isPadded: boolean): void {
    if (this.#pieces || !isPadded) this.#begun().setPadding?.(isPadded);
  }

  wipe(): void {
    this.#first.wipe();
    this.#pieces?.wipe();
    wipe(this.#beginning.key, this.#lastBlock);
  }

  #couldBeWhole(length: number): boolean {
    const needsBlocks = this.#parts.takesWholeBlocks && !this.#beginning.isEncrypting;
    return length > 0 && !(needsBlocks && length % BLOCK_BYTES);
  }

  #run(input: Uint8Array, output: Uint8Array): void {
    const { isEncrypting, key, nonce } = this.#beginning;
    const { algorithm, step } = modeStep(this.#parts, isEncrypting);
    this.#parts.perform(operation(algorithm, KEY | START | step, key, nonce, input, output));
  }

  #runPadded(data: Uint8Array): Uint8Array {
    const padding = this.#beginning.isEncrypting ? BLOCK_BYTES - (data.length % BLOCK_BYTES) : 0;
    const output = allocate(data.length + padding - BLOCK_BYTES);
    scratch ??= new ArrayBuffer(MOST_HELD_BYTES + BLOCK_BYTES);
    const blocks = new Uint8Array(scratch, 0, data.length + padding);
    try {
      blocks.fill(padding, data.length).set(data);
      this.#run(blocks, blocks);
      output.set(new Uint8Array(scratch, 0, output.length));
      this.#lastBlock = copyOf(blocks, output.length, BLOCK_BYTES);
      return output;
    } finally {
      blocks.fill(0);
    }
  }

  #begun(): Message {
    if (this.#pieces) return this.#pieces;
    const begin = this.#parts.takesWholeBlocks ? blockModeMessage : streamModeMessage;
    const pieces = begin(this.#parts, this.#beginning);
    if (this.#first.bytes.length > 0) pieces.update(this.#first.bytes).fill(0);
    this.#first.wipe();
    this.#pieces = pieces;
    return pieces;
  }
}
