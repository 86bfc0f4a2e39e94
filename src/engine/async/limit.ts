// Limits how much of something the calls under way hold together: bytes of memory, or threads.
//
// A host can drop a timer or a whole request, and then no `finally` runs. So a lease that has not
// been renewed for the limiter's `patience` is written off when its room is wanted. A holder that
// was only slow goes on undisturbed, beyond the limit.

import { type Signal, unlessAborted } from '../../base/signal.js';
import { isolatesRequests } from '../host.js';
import { afterDelay, resumeTurns } from './event-loop.js';

export interface Lease {
  /** Shows that the holder is still at work. */
  renew(): void;
  release(): void;
}

interface Claim {
  readonly size: number;
  seenAt: number;
  admit?: () => void;
}

/** On workerd a waiter looks again after this long for each call ahead of it, up to a most. */
const POLL_MILLISECONDS = 5;
const LONGEST_POLL_MILLISECONDS = 200;

export class Limiter {
  readonly #capacity: () => number;
  readonly #patience: number;
  /** The one that was renewed longest ago is first. */
  readonly #holders = new Set<Claim>();
  readonly #waiters = new Set<Claim>();
  #used = 0;

  /** `patience` is in milliseconds. */
  constructor(capacity: () => number, patience: number) {
    this.#capacity = capacity;
    this.#patience = patience;
  }

  /** How much is held. */
  get used(): number {
    return this.#used;
  }

  hasRoom(size: number): boolean {
    while (this.#used + size > this.#capacity()) {
      const [oldest] = this.#holders;
      // The clock may have been set back.
      if (!oldest || Math.abs(Date.now() - oldest.seenAt) <= this.#patience) return false;
      this.#release(oldest);
    }
    return true;
  }

  /** Takes `size` at once, whether or not there is room. */
  take(size: number): Lease {
    const claim = { size, seenAt: Date.now() };
    this.#hold(claim);
    return this.#leaseOf(claim);
  }

  /** Runs `work` with a lease of 1, after the calls that came before it. */
  async run<Result>(work: (lease: Lease) => Promise<Result>, signal: Signal): Promise<Result> {
    const claim: Claim = { size: 1, seenAt: Date.now() };
    this.#waiters.add(claim);
    try {
      this.#admit();
      if (this.#waiters.has(claim)) await this.#wait(claim, signal);
      return await work(this.#leaseOf(claim));
    } finally {
      this.#waiters.delete(claim);
      this.#release(claim);
    }
  }

  /**
   * Only workerd loses a holder for good, and only there do waiters use timers and the clock.
   * Elsewhere the holder's work is still queued, if at worst for a timer that a test runner dropped.
   */
  async #wait(claim: Claim, signal: Signal): Promise<void> {
    if (!isolatesRequests()) {
      resumeTurns();
      return unlessAborted(new Promise((admit) => (claim.admit = admit)), signal);
    }
    // There one request must not settle another's promise, so a waiter finds out by looking.
    const delay = Math.min(POLL_MILLISECONDS * this.#waiters.size, LONGEST_POLL_MILLISECONDS);
    while (this.#waiters.has(claim)) {
      await unlessAborted(new Promise<void>((wake) => afterDelay(wake, delay)), signal);
      claim.seenAt = Date.now();
      if (this.#waiters.has(claim)) this.hasRoom(claim.size);
    }
  }

  #leaseOf(claim: Claim): Lease {
    return {
      renew: () => {
        claim.seenAt = Date.now();
        if (this.#holders.delete(claim)) this.#holders.add(claim);
      },
      release: () => this.#release(claim),
    };
  }

  #hold(claim: Claim): void {
    this.#holders.add(claim);
    this.#used += claim.size;
  }

  #release(claim: Claim): void {
    if (this.#holders.delete(claim)) this.#used -= claim.size;
    this.#admit();
  }

  #admit(): void {
    for (const claim of this.#waiters) {
      if (this.#used + claim.size > this.#capacity()) return;
      this.#waiters.delete(claim);
      this.#hold(claim);
      claim.admit?.();
    }
  }
}
