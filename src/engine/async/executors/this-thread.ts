// Work on the calling thread, in turns.

import { type Signal, throwIfAborted } from '../../../base/signal.js';
import type { Derivation, KdfRun } from '../../backends/derivation.js';
import { backendFor, kdfBackend } from '../../backends/select.js';
import { type ChunkBatch, ChunkRun } from '../../chunks.js';
import { progressReporter } from '../../kdf.js';
import { type Algorithm, dataLength, type Operation } from '../../operation.js';
import { perform } from '../../perform.js';
import { planFor } from '../../slices.js';
import { inOneTurn, inTurns } from '../event-loop.js';
import { Limiter } from '../limit.js';
import { TURN_SLICE_BYTES } from '../place.js';
import type { Executor } from '../snapshot.js';

/** Key unwrapping relies on this much never being split, and a chunk is no quicker for it. */
const UNSPLIT_BYTES = 16384;

const sliceBytes = ({ family }: Algorithm): number => TURN_SLICE_BYTES[backendFor(family).name];

/** As `perform`. A long operation may update a kept state, but not begin one. */
export function performInTurns(op: Operation, signal: Signal): Promise<boolean> {
  return inTurns(performing(op), () => throwIfAborted(signal));
}

export const THIS_THREAD: Executor = {
  async run({ op, signal }) {
    // The call returns its promise before it does any work.
    await undefined;
    return performInTurns(op, signal);
  },
};

function* performing(op: Operation): Generator<void, boolean> {
  const size = sliceBytes(op.algorithm);
  const isShort = dataLength(op) + op.aad.length <= Math.max(size, UNSPLIT_BYTES);
  return isShort && !op.algorithm.plan ? perform(op) : yield* following(planFor(op, size));
}

/** As `follow`, as work. */
function* following<Result>(plan: Generator<Operation, Result, boolean>): Generator<void, Result> {
  try {
    let next = plan.next();
    while (!next.done) {
      next = plan.next(yield* performing(next.value));
      yield;
    }
    return next.value;
  } finally {
    plan.return(undefined as never);
  }
}

export async function chunksInTurns(batch: ChunkBatch, signal: Signal): Promise<number> {
  const size = Math.max(sliceBytes(batch.cipher.scheme.algorithm), UNSPLIT_BYTES);
  const run = new ChunkRun(batch);
  try {
    return await inTurns(following(run.oneByOne(size)), () => throwIfAborted(signal));
  } finally {
    run.end();
  }
}

/** One at a time: several would be no sooner done, and their memory and stalls would add up. */
const derivations = /* @__PURE__ */ new Limiter(() => 1, 2000);

/** A piece of a derivation takes as long as this many slices of a cipher. */
const PIECE_WEIGHT = 16;

export function deriveInTurns(derivation: Derivation): Promise<Uint8Array> {
  return derivations.run(async ({ renew }) => {
    // The call returns its promise before it does any work.
    await undefined;
    throwIfAborted(derivation.signal);
    const run = kdfBackend(derivation.kdf).begin(derivation);
    return inRounds(derivation, run, () => inOneTurn(run.advance, renew, PIECE_WEIGHT));
  }, derivation.signal);
}

/**
 * Takes `run` to its end, or after an error wipes it, by rounds that give the fraction that is done.
 * `onProgress` is called from here, and so in the caller's own asynchronous context.
 */
export async function inRounds(
  derivation: Derivation,
  run: KdfRun,
  round: () => Promise<number>,
): Promise<Uint8Array> {
  const report = progressReporter(derivation);
  let key: Uint8Array;
  try {
    for (let fraction = 0; fraction < 1; ) {
      fraction = await round();
      report(fraction);
    }
  } catch (error) {
    run.abandon();
    while ((await round()) < 1);
    throw error;
  } finally {
    key = run.end();
  }
  return key;
}
