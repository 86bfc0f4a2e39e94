export type Signal = AbortSignal | undefined;

/** As the signal's own method, which React Native lacks. */
export function throwIfAborted(signal: Signal): void {
  if (signal?.aborted) throw signal.reason;
}
