// Abort signals, through what every host's have. React Native's lack `reason` and `throwIfAborted`,
// and older workerd does not call a listener with its target as `this`.

export type Signal = AbortSignal | undefined;

export function abortReason({ reason }: AbortSignal): unknown {
  if (reason !== undefined) return reason;
  const error = new Error('This operation was aborted');
  return Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' });
}

export function throwIfAborted(signal: Signal): void {
  if (signal?.aborted) throw abortReason(signal);
}

interface Audience {
  readonly rejects: Set<(reason: unknown) => void>;
  tell(): void;
}

// A signal gets one listener however many calls share it. Node warns past ten, and searches all of
// them to add or remove one.
const audiences = /* @__PURE__ */ new WeakMap<AbortSignal, Audience>();

function audienceOf(signal: AbortSignal): Audience {
  let audience = audiences.get(signal);
  if (!audience) {
    const rejects: Audience['rejects'] = new Set();
    const tell = (): void => {
      for (const reject of rejects) reject(abortReason(signal));
    };
    audience = { rejects, tell };
    audiences.set(signal, audience);
  }
  return audience;
}

/** Settles as `work` does, or else as soon as `signal` aborts. */
export function unlessAborted<Result>(work: Promise<Result>, signal: Signal): Promise<Result> {
  if (!signal) return work;
  const { rejects, tell } = audienceOf(signal);
  return new Promise((resolve, reject) => {
    const ending = (settle: (value: never) => void) => (value: unknown) => {
      rejects.delete(fail);
      if (rejects.size === 0) signal.removeEventListener?.('abort', tell);
      settle(value as never);
    };
    const fail = ending(reject);
    work.then(ending(resolve), fail);
    throwIfAborted(signal);
    if (rejects.size === 0) signal.addEventListener?.('abort', tell);
    rejects.add(fail);
  });
}
