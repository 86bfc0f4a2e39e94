// Limits how many calls of a kind are under way. The others wait here, in order, with little more
// than their keys, so the memory for long work does not grow with the number of calls.

import { type Signal, unlessAborted } from '../../base/signal.js';
import { isolatesRequests } from './host.js';
import { sharedProgress } from './turns.js';

/** A waiter looks again after this long for each call ahead of it, but no less often than that. */
const LOOK_MILLISECONDS = 5;
const LONGEST_LOOK_MILLISECONDS = 200;
/** A call that gives no sign of life during this many of a waiter's looks has lost its place. */
const PATIENCE = 20;

interface Ticket {
  readonly number: number;
  /** Its latest sign of life, by the gate's own count of those. */
  seenAt: number;
  wake?: () => void;
}

export class Gate {
  readonly #limit: () => number;
  readonly #canLoseCalls: boolean;
  readonly #inside = new Set<Ticket>();
  readonly #waiting = new Set<Ticket>();
  #issued = 0;
  #lastAdmitted = 0;
  #signs = 0;

  /**
   * A gate `canLoseCalls` if their work rests on timers, which a host may drop. Its waiters then
   * keep watch with timers of their own. A call that is wrongly given up still finishes.
   */
  constructor(limit: () => number, canLoseCalls: boolean) {
    this.#limit = limit;
    this.#canLoseCalls = canLoseCalls;
  }

  /** Runs `work` when it may. Where calls can be lost, it must call `renew` in each of its turns. */
  async run<Result>(work: (renew: () => void) => Promise<Result>, signal: Signal): Promise<Result> {
    const ticket: Ticket = { number: ++this.#issued, seenAt: ++this.#signs };
    this.#waiting.add(ticket);
    try {
      this.#admit();
      if (this.#waiting.has(ticket)) await this.#wait(ticket, signal);
      return await work(() => this.#renew(ticket));
    } finally {
      this.#waiting.delete(ticket);
      this.#inside.delete(ticket);
      this.#admit();
    }
  }

  #renew(ticket: Ticket): void {
    ticket.seenAt = ++this.#signs;
  }

  #admit(): void {
    for (const ticket of this.#waiting) {
      if (this.#inside.size >= this.#limit()) break;
      this.#waiting.delete(ticket);
      this.#inside.add(ticket);
      this.#lastAdmitted = ticket.number;
      ticket.wake?.();
    }
  }

  /** Gives up the calls that were last seen before `time`, and their successors if they were too. */
  #evict(time: number): void {
    for (const ticket of this.#inside) {
      if (ticket.seenAt >= time) continue;
      this.#inside.delete(ticket);
      this.#admit();
    }
  }

  #wait(ticket: Ticket, signal: Signal): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const admitted = new Promise<void>((wake) => {
      // One request must not settle another's promise, so there a waiter finds out by looking.
      if (!isolatesRequests()) ticket.wake = wake;
      let [looks, since, progress] = [0, 0, 0];
      const look = (): void => {
        this.#renew(ticket);
        if (looks++ % PATIENCE === 0) {
          // While the shared line moves, a call that has not been seen may be standing in it.
          if (progress === sharedProgress()) this.#evict(since);
          [since, progress] = [ticket.seenAt, sharedProgress()];
        }
        const delay = LOOK_MILLISECONDS * (ticket.number - this.#lastAdmitted);
        if (!this.#waiting.has(ticket)) wake();
        else timer = globalThis.setTimeout?.(look, Math.min(delay, LONGEST_LOOK_MILLISECONDS));
      };
      if (this.#canLoseCalls) look();
    });
    return unlessAborted(admitted, signal).finally(() => globalThis.clearTimeout?.(timer));
  }
}
