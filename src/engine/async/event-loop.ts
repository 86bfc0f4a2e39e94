// Sharing this thread. Work is a generator that yields between slices. All calls together get one
// turn for each pass of the event loop, so the longest stall does not grow with their number.
//
// The queue runs each generator itself, so none depends on the code that awaits another.

import { explainGlobalScope } from '../../base/errors.js';
import { isolatesRequests } from '../host.js';

/** It yields after each slice, and its `finally` blocks do not yield. */
export type Work<Result> = Iterator<unknown, Result, undefined>;

/** The clock has steps of a millisecond, so a turn holds from one to two of work. */
const TURN_MILLISECONDS = 2;
/** Ends a turn where the clock stands still while code runs, as it does in workerd. */
const TURN_SLICES = 256;

// Only work counts against a turn, so a call after a quiet spell does not have to wait.
let millisecondsLeft = TURN_MILLISECONDS;
let slicesLeft = TURN_SLICES;

const hasRoom = (): boolean => millisecondsLeft > 0 && slicesLeft > 0;

/** Runs `work` at once, even if the turn is used up, and counts it as so many slices of the turn. */
export function outOfTurn<Result>(work: () => Result, slices = 1): Result {
  const began = Date.now();
  const result = work();
  millisecondsLeft -= Date.now() - began;
  slicesLeft -= slices;
  return result;
}

/** Does one slice, and tells whether the work has ended. */
type Step = () => boolean;

/** Goes on with `step` while the turn lasts, and tells whether its work has ended. */
function advance(step: Step): boolean {
  while (hasRoom()) if (step()) return true;
  return false;
}

class Queue {
  readonly #steps = new Set<Step>();
  #passes = 0;
  #isWakeCertain = false;

  add(step: Step): void {
    if (this.#steps.size === 0 && advance(step)) return;
    this.#steps.add(step);
    this.resume();
  }

  /** Where a wake-up can be dropped, each arrival asks for another. The first to come is used. */
  resume(): void {
    if (this.#steps.size === 0) return;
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
    for (const step of this.#steps) {
      if (!hasRoom()) break;
      this.#steps.delete(step);
      if (!advance(step)) this.#steps.add(step);
    }
    this.resume();
  }
}

const sharedQueue = /* @__PURE__ */ new Queue();

/** For a call that will wait behind queued work, in case that work's wake-up was dropped. */
export function resumeTurns(): void {
  sharedQueue.resume();
}

/**
 * Runs `work`, at once as far as the current turn allows. `check` comes before each slice, and
 * stops the work by throwing. Each slice counts as `weight` of them.
 */
export function inTurns<Result>(
  work: Work<Result>,
  check?: () => void,
  weight = 1,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    function fail(error: unknown): true {
      work.return?.();
      reject(error);
      return true;
    }
    function step(): boolean {
      try {
        check?.();
        const next = outOfTurn(() => work.next(), weight);
        if (next.done) resolve(next.value);
        return next.done === true;
      } catch (error) {
        return fail(error);
      }
    }
    try {
      (isolatesRequests() ? new Queue() : sharedQueue).add(step);
    } catch (error) {
      fail(error);
    }
  });
}

/** Runs `step` as work that counts against the event loop's current turn. */
export function inOneTurn<Result>(
  step: () => Result,
  check?: () => void,
  weight = 1,
): Promise<Result> {
  return inTurns({ next: () => ({ done: true, value: step() }) }, check, weight);
}

/** Calls `wake` in a later pass of the event loop. Returns false if the host may drop that call. */
export function inLaterPass(wake: () => void): boolean {
  // workerd delivers messages without letting its loop run.
  if (!isolatesRequests() && byMessage(wake)) return true;
  // Without timers either, there is no loop to wait for.
  if (typeof setTimeout === 'function') afterDelay(wake, 0);
  else Promise.resolve().then(wake);
  return false;
}

export function afterDelay(wake: () => void, milliseconds: number): void {
  try {
    setTimeout(wake, milliseconds);
  } catch (error) {
    throw explainGlobalScope(error, 'timers');
  }
}

const idleChannels: MessageChannel[] = [];

/** A message has no least delay, is not held back in a hidden tab, and no test runner fakes it. */
function byMessage(wake: () => void): boolean {
  try {
    const channel = idleChannels.pop() ?? new globalThis.MessageChannel();
    const { port1, port2 } = channel;
    const receive = (): void => {
      // In a browser a new channel costs a sixth of a turn. Elsewhere an open port would keep the
      // process alive, and Node empties one before it goes on, so each pass needs its own.
      if ('crossOriginIsolated' in globalThis && !('unref' in port1)) idleChannels.push(channel);
      else port1.close();
      wake();
    };
    // To make an event for `onmessage`, Node 26 loads all of `fetch`, which takes 30 ms.
    if ('once' in port1 && typeof port1.once === 'function') port1.once('message', receive);
    else port1.onmessage = receive;
    port2.postMessage(0);
    return true;
  } catch {
    // The host has none, or a stand-in that throws.
    return false;
  }
}
