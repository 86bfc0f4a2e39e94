// Discards unfinished files when the process exits, or is about to die of a signal.
//
// A listener keeps a signal from ending the process, and libraries count a signal's listeners to
// learn whether ending it is up to them. So ours listens only while the program has none of its own.

const SIGNALS: readonly string[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
/** Marks the listener of each copy of this module, which must not take another for the program's. */
const OURS = /* @__PURE__ */ Symbol.for('fleetcipher.cleanup');

const discards: Set<() => void> = /* @__PURE__ */ new Set();
let isWatching = false;

function discardAll(): void {
  for (const discard of discards) discard();
}

function dieOf(signal: string): void {
  try {
    discardAll();
  } finally {
    setWatching(false);
    // Windows cannot send the others.
    process.kill(process.pid, process.platform === 'win32' ? 'SIGINT' : signal);
  }
}

function updateListeners(): void {
  const events: NodeJS.EventEmitter = process;
  for (const signal of SIGNALS) {
    const listeners = events.listeners(signal);
    const isWanted = isWatching && listeners.every((listener) => OURS in listener);
    if (isWanted === listeners.includes(dieOf)) continue;
    events[isWanted ? 'on' : 'off'](signal, Object.assign(dieOf, { [OURS]: true }));
  }
}

/** This event comes before its listener is in the list. */
function onNewListener(): void {
  process.nextTick(updateListeners);
}

function setWatching(value: boolean): void {
  if (isWatching === value) return;
  isWatching = value;
  const events: NodeJS.EventEmitter = process;
  const method = value ? 'on' : 'off';
  events[method]('exit', discardAll);
  events[method]('newListener', onNewListener);
  events[method]('removeListener', updateListeners);
  updateListeners();
}

/** Calls `discard` if the process ends before the function that this returns is called. */
export function discardAtEnd(discard: () => void): () => void {
  discards.add(discard);
  setWatching(true);
  return () => {
    discards.delete(discard);
    // A signal that was caught is lost if its listener goes before the event loop has polled again.
    setImmediate(() => setImmediate(() => setWatching(discards.size > 0)));
  };
}
