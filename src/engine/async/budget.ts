// The buffers that streams and files borrow while they have whole chunks to work on. The process
// has a fixed number, so memory follows the work in flight and not the number of open streams.
//
// Nobody waits for a buffer. A borrower who finds none works in small steps, in memory of its own.

import { viewOf } from '../../base/bytes.js';
import { allocateForExecutors } from './shared.js';

/** The data that a buffer of each size is for. */
export const SMALL_BYTES: number = 2 ** 17;
export const LARGE_BYTES: number = 2 ** 21;
/** What the data needs beside it: room for a partial chunk, and for the tags. */
export const SPARE_BYTES: number = 2 ** 16 + 2 ** 12;

/**
 * A host can drop a request, and then its loans never come back. One that is this old when the
 * buffer is wanted is written off: its holder, if there still is one, keeps the memory as its own.
 */
const LOAN_MILLISECONDS = 10_000;

/**
 * Within a page, an allocation often starts 16 bytes after the one before it, or after a cached file.
 * Zen 3 copies between such neighbours five times slower, so a buffer moves on by a cache line.
 */
const SKIPPED_BYTES = 48;

/** Memory to read into that is not from the budget, for a read that may wait for ever. */
export function allocateOwn(length: number): Uint8Array {
  return new Uint8Array(SKIPPED_BYTES + length).subarray(SKIPPED_BYTES);
}

export interface Loan {
  readonly bytes: Uint8Array;
  /** Shows that the holder is still at work. */
  renew(): void;
  /** Wipes `bytes` and ends the loan. Nothing may touch them again. */
  giveBack(): void;
}

/** Buffers of one size. They are made on demand and then kept: shared memory is slow to collect. */
class Shelf {
  readonly #count: number;
  readonly #allocate: () => Uint8Array;
  readonly #free: Uint8Array[] = [];
  /** When each loan began or was renewed, the oldest first. Its key is not the buffer, which may be collected. */
  readonly #lent = new Map<number, number>();
  #loans = 0;

  constructor(count: number, allocate: () => Uint8Array) {
    this.#count = count;
    this.#allocate = allocate;
  }

  lend(length: number): Loan | undefined {
    if (this.#lent.size === this.#count && !this.#writeOffOldest()) return undefined;
    const buffer = this.#free.pop() ?? this.#allocate().subarray(SKIPPED_BYTES);
    const number = this.#loans++;
    this.#lent.set(number, Date.now());
    return {
      bytes: viewOf(buffer, 0, length),
      renew: () => {
        if (this.#lent.delete(number)) this.#lent.set(number, Date.now());
      },
      giveBack: () => {
        // V8 fills shared memory an element at a time, so wide elements are several times quicker.
        new Float64Array(buffer.buffer, buffer.byteOffset, Math.ceil(length / 8)).fill(0);
        if (this.#lent.delete(number)) this.#free.push(buffer);
      },
    };
  }

  #writeOffOldest(): boolean {
    const [[oldest, since]] = this.#lent;
    // The clock may have been set back.
    return Math.abs(Date.now() - since) > LOAN_MILLISECONDS && this.#lent.delete(oldest);
  }
}

const small = /* @__PURE__ */ new Shelf(
  16,
  () => new Uint8Array(SKIPPED_BYTES + SMALL_BYTES + SPARE_BYTES),
);
const large = /* @__PURE__ */ new Shelf(4, () =>
  allocateForExecutors(SKIPPED_BYTES + 2 * (LARGE_BYTES + SPARE_BYTES)),
);

/** Zeroed bytes for one small batch, before or after: at most `SMALL_BYTES + SPARE_BYTES`. */
export function borrowSmall(length: number): Loan | undefined {
  return small.lend(length);
}

/** The same for a large batch both before and after, which other threads use where it lies. */
export function borrowLarge(length: number): Loan | undefined {
  return large.lend(length);
}
