import type { StreamCallback } from './hosts/types.js';

/** Gives a stream what `step` returns, or the error that it throws. */
export function report(done: StreamCallback, step: () => Uint8Array | undefined): void {
  let bytes: Uint8Array | undefined;
  try {
    bytes = step();
  } catch (error) {
    done(error);
    return;
  }
  done(null, bytes);
}
