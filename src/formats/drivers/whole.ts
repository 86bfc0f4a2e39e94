// A program over a whole message in memory, without blocking and without web streams.
//
// The snapshot of the input is kept in blocks, and each block that has been read serves again for
// the output, whose length is known only at the end. So the call holds one copy beside its result.

import type { Bytes } from '../../api/types.js';
import { viewOf } from '../../base/bytes.js';
import type { Signal } from '../../base/signal.js';
import { inTurns, type Work } from '../../engine/async/event-loop.js';
import { allocateResult, borrow, giveBack } from '../../engine/memory.js';
import type { Program } from '../machine.js';
import { Pipeline } from './pipeline.js';

const BLOCK_BYTES = 2 ** 20;
/** Room for a header, so that a short message's output fits in one block. */
const MARGIN_BYTES = 1024;

/** It has read `data` when it returns. */
export async function convertAllAsync(
  program: Program,
  data: Uint8Array,
  signal: Signal,
): Promise<Bytes> {
  const blockBytes = Math.min(BLOCK_BYTES, data.length + MARGIN_BYTES);
  const [input, output] = [new ByteQueue(blockBytes), new ByteQueue(blockBytes)];
  const outlet = { keepsBytes: false, write: (bytes: Uint8Array) => output.push(bytes), fail() {} };
  const pipeline = new Pipeline(program, outlet, signal);
  try {
    input.push(data);
    for (const block of input.drain()) await pipeline.write(block);
    await pipeline.end();
    return await inTurns(joining(output));
  } catch (error) {
    pipeline.stop(error);
    await inTurns(input.drain());
    await inTurns(output.drain());
    throw error;
  }
}

function* joining(queue: ByteQueue): Work<Bytes> {
  const result = allocateResult(queue.length);
  let at = 0;
  for (const block of queue.drain()) {
    result.set(block, at);
    at += block.length;
    yield;
  }
  return result;
}

class ByteQueue {
  length = 0;
  readonly #blockBytes: number;
  /** All are full but the last. */
  readonly #blocks: Uint8Array[] = [];

  constructor(blockBytes: number) {
    this.#blockBytes = blockBytes;
  }

  push(bytes: Uint8Array): void {
    for (let at = 0, { length } = bytes; at < length; ) {
      const filled = this.length % this.#blockBytes;
      if (filled === 0) this.#blocks.push(borrow(this.#blockBytes));
      const count = Math.min(length - at, this.#blockBytes - filled);
      this.#blocks[this.#blocks.length - 1].set(viewOf(bytes, at, count), filled);
      this.length += count;
      at += count;
    }
  }

  /** Gives the bytes of each block, which is wiped and given back when the next is asked for. */
  *drain(): Generator<Uint8Array, void, undefined> {
    for (let block = this.#blocks.shift(); block; block = this.#blocks.shift()) {
      const count = Math.min(this.length, block.length);
      this.length -= count;
      try {
        yield block.subarray(0, count);
      } finally {
        giveBack(block.fill(0));
      }
    }
  }
}
