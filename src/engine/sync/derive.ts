// Runs a password KDF on this thread.

import { throwIfAborted } from '../../base/signal.js';
import { type Derivation, wipeInputs } from '../backends/kdf/request.js';
import { kdfBackend } from '../backends/kdf/select.js';

export type { Derivation };

/** `onProgress` is told at most a thousand fractions. */
const LEAST_PROGRESS = 0.001;

/** Gives the function to call after each piece of work. It throws if the work is to stop. */
export function watch({ onProgress, signal }: Derivation): (fraction: number) => void {
  let reported = 0;
  return (fraction) => {
    throwIfAborted(signal);
    if (fraction < 1 && fraction < reported + LEAST_PROGRESS) return;
    reported = fraction;
    onProgress?.(fraction);
  };
}

/** Yields after each piece of the work. Work that fails or is aborted is wiped in pieces too. */
export function* deriveInPieces(derivation: Derivation): Generator<void, Uint8Array> {
  const report = watch(derivation);
  throwIfAborted(derivation.signal);
  const run = kdfBackend(derivation.kdf).begin(derivation);
  let key: Uint8Array;
  try {
    for (;;) {
      const fraction = run.advance();
      report(fraction);
      if (fraction === 1) break;
      yield;
    }
  } catch (error) {
    run.abandon();
    while (run.advance() < 1) yield;
    throw error;
  } finally {
    key = run.end();
  }
  return key;
}

export function derive(derivation: Derivation): Uint8Array {
  try {
    const pieces = deriveInPieces(derivation);
    for (;;) {
      const { done, value } = pieces.next();
      if (done) return value;
    }
  } finally {
    wipeInputs(derivation);
  }
}
