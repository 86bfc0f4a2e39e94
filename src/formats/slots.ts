// The buffers of the chunk pipeline.

import { allocShared } from '../api/shared.js';

/** The slots in use at once: one being read, two being converted and one being written. */
export const DEPTH = 4;

/** The plaintext that a slot holds at each stage of its growth, a whole number of chunks. */
const CAPACITIES = [2 ** 17, 2 ** 19, 2 ** 21];
const LAST_STAGE = CAPACITIES.length - 1;
/** Room for the tags, and for one byte of the next chunk. */
const SLACK = 4096;

/**
 * A large allocation starts 16 bytes into a page, and a cached file at the start of one. Zen 3
 * copies between such neighbours five times slower, so a buffer moves on to the next cache line.
 */
const SKIPPED_BYTES = 48;

/** Wiped buffers of the last stage, for the next message. V8 is slow to collect shared memory. */
const spare: Uint8Array[] = [];

function allocate(stage: number): Uint8Array {
  const length = SKIPPED_BYTES + CAPACITIES[stage] + SLACK;
  if (stage < LAST_STAGE) return new Uint8Array(length).subarray(SKIPPED_BYTES);
  return spare.pop() ?? allocShared(length).subarray(SKIPPED_BYTES);
}

/** The last stage is for other threads to work on. */
export function nextStage(stage: number, usesThreads: boolean): number {
  return Math.min(stage + 1, usesThreads ? LAST_STAGE : LAST_STAGE - 1);
}

export class Slot {
  readonly stage: number;
  readonly capacity: number;
  readonly input: Uint8Array;
  readonly output: Uint8Array;
  /** Settles when the slot's last batch, and every earlier one, has been written or given up. */
  written: Promise<void> | undefined;
  /** The most input that it has held. */
  used = 0;

  constructor(stage: number) {
    this.stage = stage;
    this.capacity = CAPACITIES[stage];
    this.input = allocate(stage);
    this.output = allocate(stage);
  }

  /** Wipes the slot. It must not be offered for reuse while a read may still land in it. */
  release(canReuse: boolean): void {
    for (const buffer of [this.input, this.output]) {
      buffer.fill(0, 0, this.used + SLACK);
      if (canReuse && this.stage === LAST_STAGE && spare.length < 2 * DEPTH) spare.push(buffer);
    }
  }
}
