// Runs a password KDF on this thread.

import { throwIfAborted } from '../base/signal.js';
import { type Derivation, wipeInputs } from './backends/derivation.js';
import { kdfBackend } from './backends/select.js';

/** `onProgress` is told at most a thousand fractions. */
const LEAST_PROGRESS = 0.001;

/** Gives the function to call after each piece of work. It throws if the work is to stop. */
export function progressReporter({ onProgress, signal }: Derivation): (fraction: number) => void {
  let reported = 0;
  return (fraction) => {
    throwIfAborted(signal);
    if (fraction < 1 && fraction < reported + LEAST_PROGRESS) return;
    reported = fraction;
    onProgress?.(fraction);
  };
}

export function derive(derivation: Derivation): Uint8Array {
  try {
    throwIfAborted(derivation.signal);
    const report = progressReporter(derivation);
    const run = kdfBackend(derivation.kdf).begin(derivation);
    try {
      for (let fraction = 0; fraction < 1; ) {
        fraction = run.advance();
        report(fraction);
      }
    } catch (error) {
      run.abandon();
      run.end();
      throw error;
    }
    return run.end();
  } finally {
    wipeInputs(derivation);
  }
}
