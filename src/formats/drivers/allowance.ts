// How much one message may convert at once before it waits for a turn.
//
// On the addon, what a socket delivers costs less to convert than it did to read. If it waited for a
// turn, the buffers of a busy server would outlive V8's young generation, and that doubles the
// server's memory and its time. So a message that has had a turn may go on for a while without one.

import { inOneTurn, outOfTurn } from '../../engine/async/event-loop.js';

/** All that libuv reads from a socket in one pass of the event loop. */
const PASS_BYTES = 2 ** 21;
/** What a new message has. More would let a run of short messages hold the thread. */
const FIRST_BYTES = 2048;

export class Allowance {
  #bytes = FIRST_BYTES;
  #hasAsked = true;

  /** Runs `work` on a short batch of `length` bytes: at once, or else after `check` in a turn. */
  spend(length: number, work: () => void, check: () => void): void | Promise<void> {
    this.#bytes -= length;
    if (this.#bytes < 0) return inOneTurn(work, check).then(() => this.#renew());
    // It asks for its next turn a pass ahead, so a message from a socket seldom has to wait.
    if (this.#bytes < PASS_BYTES && !this.#hasAsked) {
      this.#hasAsked = true;
      inOneTurn(() => this.#renew());
    }
    outOfTurn(work);
  }

  #renew(): void {
    this.#bytes = 2 * PASS_BYTES;
    this.#hasAsked = false;
  }
}
