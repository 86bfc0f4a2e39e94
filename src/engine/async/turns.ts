// Sharing this thread. Work is a generator that yields between slices. All calls together get one
// turn for each pass of the event loop, so the longest stall does not grow with their number.
//
// The line runs each generator itself, so none depends on the code that awaits another.

import { inLaterPass, isolatesRequests } from './host.js';

/** Yielded after a slice that is known to have been a turn's worth. */
export const END_TURN = 'end of turn';

/** It yields after each slice, and its `finally` blocks do not yield. */
export type Work<Result> = Iterator<unknown, Result, undefined>;

/** The clock has steps of a millisecond, so a turn holds from one to two of work. */
const TURN_MILLISECONDS = 2;
/** Ends a turn where the clock stands still while code runs, as it does in workerd. */
const TURN_SLICES = 256;

// Only work counts against a turn, so a call after a quiet spell does not have to wait.
let millisecondsLeft = TURN_MILLISECONDS;
let slicesLeft = TURN_SLICES;
let turnNumber = 0;

const hasRoom = (): boolean => millisecondsLeft > 0 && slicesLeft > 0;

/** Does one slice, and tells whether the work has ended. */
type Task = () => boolean;

/** Goes on with `task` while the turn lasts, and tells whether it has ended. */
function advance(task: Task): boolean {
  let hasEnded = false;
  while (!hasEnded && hasRoom()) {
    const began = Date.now();
    hasEnded = task();
    millisecondsLeft -= Date.now() - began;
    slicesLeft--;
  }
  return hasEnded;
}

/** Runs `work` at once, even if the turn is used up, and counts it against the turn. */
export function outOfTurn<Result>(work: () => Result): Result {
  const began = Date.now();
  const result = work();
  millisecondsLeft -= Date.now() - began;
  slicesLeft--;
  return result;
}

class Line {
  readonly #tasks = new Set<Task>();
  #passes = 0;
  #isWakeCertain = false;

  join(task: Task): void {
    if (this.#tasks.size === 0 && advance(task)) return;
    this.#tasks.add(task);
    this.#sleep();
  }

  /** Where a wake-up can be dropped, each arrival asks for another. The first to come is used. */
  #sleep(): void {
    const passes = this.#passes;
    this.#isWakeCertain ||= inLaterPass(() => {
      if (passes === this.#passes) this.#takeTurn();
    });
  }

  #takeTurn(): void {
    this.#passes++;
    this.#isWakeCertain = false;
    millisecondsLeft = TURN_MILLISECONDS;
    slicesLeft = TURN_SLICES;
    turnNumber++;
    for (const task of this.#tasks) {
      if (!hasRoom()) break;
      this.#tasks.delete(task);
      if (!advance(task)) this.#tasks.add(task);
    }
    if (this.#tasks.size > 0) this.#sleep();
  }
}

const sharedLine = /* @__PURE__ */ new Line();

/** Changes for as long as the work in the shared line is being served. */
export function sharedProgress(): number {
  return isolatesRequests() ? 0 : turnNumber;
}

/**
 * Runs `work`, at once as far as the current turn allows. `check` comes before each slice, and
 * stops the work by throwing.
 */
export function inTurns<Result>(work: Work<Result>, check?: () => void): Promise<Result> {
  return new Promise((resolve, reject) => {
    const line = isolatesRequests() ? new Line() : sharedLine;
    line.join(() => {
      try {
        check?.();
        const next = work.next();
        if (next.done) resolve(next.value);
        else if (next.value === END_TURN) slicesLeft = 0;
        return next.done === true;
      } catch (error) {
        work.return?.();
        reject(error);
        return true;
      }
    });
  });
}

/** Runs `step` as work that counts against the event loop's current turn. */
export function inOneTurn<Result>(step: () => Result, check?: () => void): Promise<Result> {
  return inTurns({ next: () => ({ done: true, value: step() }) }, check);
}
