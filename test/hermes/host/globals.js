// Runs before the bundle: the globals that React Native adds to Hermes, and two for the tests.

// Android's Hermes leaves this to Java. The script that runs next, unorm, supplies it instead.
delete String.prototype.normalize;

(() => {
  const timers = new Map();
  let lastId = 0;

  Object.assign(globalThis, {
    performance: { now: host.now },
    setTimeout(run, delay = 0, ...args) {
      timers.set(++lastId, { due: host.now() + delay, run: () => run(...args) });
      return lastId;
    },
    clearTimeout: (id) => void timers.delete(id),
    queueMicrotask: HermesInternal.enqueueJob,
    // As in React Native, this is a microtask, and gives no other task a turn.
    setImmediate: (run, ...args) => HermesInternal.enqueueJob(() => run(...args)),

    /** Ends the application, with this as its output. */
    print: (text) => host.end(false, String(text)),
    /** Starts the application again in a new runtime, which finds the text in `host.handedOver`. */
    reload: (text) => host.end(true, text),
  });

  /** Runs the earliest timer if it is due. Gives the milliseconds for which the host may sleep. */
  host.runTimer = () => {
    const [earliest] = [...timers].sort(([, a], [, b]) => a.due - b.due);
    if (!earliest) return 1000;
    const [id, { due, run }] = earliest;
    const wait = due - host.now();
    if (wait > 0) return wait;
    timers.delete(id);
    run();
    return 0;
  };
})();
