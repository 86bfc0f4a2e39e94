// Sharing the event loop. Asynchronous calls take turns, one turn for each pass of the loop, so
// that the longest stall does not grow with the number of calls.

import { immediate } from '#native';

/** The clock has steps of a millisecond, so a turn lasts from one to two. */
const TURN_MILLISECONDS = 1;
/** Ends a turn where the clock stands still while code runs, as it does in workerd. */
const TURN_OPERATIONS = 1024;

let lastInLine: Promise<void> | undefined;
let endsAt = 0;
let operationsLeft = 0;

/** Counts one more operation, and tells whether to `pause` before it. */
export function isTurnOver(): boolean {
  return --operationsLeft < 0 || Date.now() > endsAt;
}

/** Lets the event loop, and the calls that paused earlier, have their turns. */
export function pause(): Promise<void> {
  lastInLine = Promise.resolve(lastInLine)
    .then(() => new Promise(immediate ?? message))
    // A host may lack either way, or have a stand-in that throws. With neither, it has no loop.
    .catch(() => new Promise((resume) => setTimeout(resume)))
    .then(startTurn, startTurn);
  return lastInLine;
}

function startTurn(): void {
  endsAt = Date.now() + TURN_MILLISECONDS;
  operationsLeft = TURN_OPERATIONS;
}

/** Unlike a timer, a message has no least delay, and is not held back in a hidden tab. */
function message(resume: (value?: unknown) => void): void {
  const { port1, port2 } = new globalThis.MessageChannel();
  // An open port would keep the process alive.
  port1.onmessage = () => resume(port1.close());
  port2.postMessage(0);
}
