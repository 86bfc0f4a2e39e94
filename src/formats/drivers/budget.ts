// The buffers that streams and files borrow while they have whole chunks to work on. The process
// has one budget for them, so memory follows the work in flight and not the number of open streams.
//
// Nobody waits for a buffer. A borrower who finds no room works in small steps, in memory of its own.

import { Limiter } from '../../engine/async/limit.js';
import { borrow, giveBack } from '../../engine/memory.js';

/** The data of a batch that stays in the processor's cache, and of one that is worth the pool. */
export const SMALL_BYTES: number = 2 ** 17;
export const LARGE_BYTES: number = 2 ** 21;
/** What the data needs beside it: room for a partial chunk, and for the tags. */
export const SPARE_BYTES: number = 2 ** 16 + 2 ** 12;

const budget = /* @__PURE__ */ new Limiter(() => 20 * 2 ** 20, 10_000);

export interface Loan {
  readonly bytes: Uint8Array;
  /** Shows that the holder is still at work. */
  renew(): void;
  /** Wipes `bytes` and ends the loan. Nothing may touch them again. */
  giveBack(): void;
}

export function canLend(length: number): boolean {
  return budget.hasRoom(length);
}

/** The bytes may hold anything but a secret. */
export function lend(length: number): Loan | undefined {
  if (!budget.hasRoom(length)) return undefined;
  const bytes = borrow(length);
  const { renew, release } = budget.take(length);
  let isOut = true;
  return {
    bytes,
    renew,
    giveBack() {
      if (isOut) giveBack(bytes.fill(0));
      isOut = false;
      release();
    },
  };
}
