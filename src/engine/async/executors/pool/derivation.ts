// Password KDFs on the host's thread pool, in rounds. Between rounds their threads are the pool's
// again, so other work, and the end of the process, wait for one round at most.

import { throwIfAborted, unlessAborted } from '../../../../base/signal.js';
import { beginInAddon } from '../../../backends/kdf/native.js';
import { kdfBackend } from '../../../backends/kdf/select.js';
import { type Derivation, watch } from '../../../sync/derive.js';
import { Gate } from '../../gate.js';
import type { DerivationExecutor } from '../types.js';
import { threadLimit } from './threads.js';

/** Each round costs a pass of the event loop, which on a busy server can take as long. */
const ROUND_MICROSECONDS = 20_000;
/** For a call that reports its progress. */
const SHORT_ROUND_MICROSECONDS = 2000;

const gate = /* @__PURE__ */ new Gate(threadLimit, false);
let admitted = 0;

/** The calls that are under way share the threads evenly. */
const threadsFor = ({ kdf }: Derivation): number =>
  Math.min(kdf.width, Math.floor(threadLimit() / admitted));

async function inRounds(derivation: Derivation): Promise<Uint8Array> {
  const { signal, onProgress } = derivation;
  throwIfAborted(signal);
  const report = watch(derivation);
  const length = onProgress ? SHORT_ROUND_MICROSECONDS : ROUND_MICROSECONDS;
  const run = beginInAddon(derivation, threadsFor(derivation));
  let round: Promise<number> | undefined;
  let key: Uint8Array;
  try {
    for (let fraction = 0; fraction < 1; ) {
      round = run.advanceOnPool(threadsFor(derivation), length);
      fraction = await unlessAborted(round, signal);
      report(fraction);
    }
  } catch (error) {
    run.abandon();
    while (round && (await round) < 1) round = run.advanceOnPool(1, ROUND_MICROSECONDS);
    throw error;
  } finally {
    key = run.end();
  }
  return key;
}

async function whileAdmitted(derivation: Derivation): Promise<Uint8Array> {
  admitted++;
  try {
    // Calls that are made together count each other before any takes its share.
    await undefined;
    return await inRounds(derivation);
  } finally {
    admitted--;
  }
}

export const derivationOnPool: DerivationExecutor = {
  accepts: ({ kdf }) => kdfBackend(kdf).name === 'native',
  // Aborted work keeps its place while it wipes its memory, but the caller does not wait.
  run: (derivation, signal) =>
    unlessAborted(
      gate.run(() => whileAdmitted(derivation), signal),
      signal,
    ),
};
