// What the scheduler needs to know of the host's event loop.

/**
 * True on workerd. There a request's timers and promises are its own: no other request may wait
 * for them, and they vanish with it. `WebSocketPair` marks it at every compatibility date.
 */
export function isolatesRequests(): boolean {
  return 'WebSocketPair' in globalThis;
}

/** Calls `wake` in a later pass of the event loop. Returns false if the host may drop that call. */
export function inLaterPass(wake: () => void): boolean {
  // workerd delivers messages without letting its loop run.
  if (!isolatesRequests() && byMessage(wake)) return true;
  // Without timers either, there is no loop to wait for.
  if (typeof setTimeout === 'function') setTimeout(wake, 0);
  else Promise.resolve().then(wake);
  return false;
}

const idleChannels: MessageChannel[] = [];

/** A message has no least delay, is not held back in a hidden tab, and no test runner fakes it. */
function byMessage(wake: () => void): boolean {
  try {
    const channel = (!IS_PURE && idleChannels.pop()) || new globalThis.MessageChannel();
    const { port1, port2 } = channel;
    port1.onmessage = () => {
      // In a browser a new channel costs a sixth of a turn. Elsewhere an open port would keep the
      // process alive, and Node empties one before it goes on, so each pass needs its own.
      const isBrowser = !IS_PURE && 'crossOriginIsolated' in globalThis && !('unref' in port1);
      if (isBrowser) idleChannels.push(channel);
      else port1.close();
      wake();
    };
    port2.postMessage(0);
    return true;
  } catch {
    // The host has none, or a stand-in that throws.
    return false;
  }
}
