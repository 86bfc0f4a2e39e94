import { unlessAborted } from '../../../../base/signal.js';
import { type Derivation, deriveInPieces } from '../../../sync/derive.js';
import { Gate } from '../../gate.js';
import { END_TURN, inTurns, type Work } from '../../turns.js';
import type { DerivationExecutor } from '../types.js';

/** One at a time: several would be no sooner done, and their memory and stalls would add up. */
const gate = /* @__PURE__ */ new Gate(() => 1, true);

/** Ends a turn where the clock stands still while code runs. */
const PIECES_PER_TURN = 16;

function* work(derivation: Derivation): Work<Uint8Array> {
  const pieces = deriveInPieces(derivation);
  for (let count = 1; ; count++) {
    const { done, value } = pieces.next();
    if (done) return value;
    yield count % PIECES_PER_TURN === 0 ? END_TURN : undefined;
  }
}

export const derivationInTurns: DerivationExecutor = {
  accepts: () => true,
  run(derivation, signal) {
    const key = gate.run(async (renew) => {
      // The call returns its promise before it does any work.
      await undefined;
      return inTurns(work(derivation), renew);
    }, signal);
    // Aborted work keeps its place while it wipes its memory, but the caller does not wait.
    return unlessAborted(key, signal);
  },
};
