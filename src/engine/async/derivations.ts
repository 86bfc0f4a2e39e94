import { hostDerivations } from '#executors';
import { type Derivation, wipeInputs } from '../backends/kdf/request.js';
import { derivationInTurns } from './executors/this-thread/derivation.js';
import { scheduler } from './scheduler.js';

const schedule = /* @__PURE__ */ scheduler(hostDerivations, derivationInTurns);

/** As `derive`, without blocking. An abort rejects at once. */
export async function deriveAsync(derivation: Derivation): Promise<Uint8Array> {
  try {
    return await schedule(derivation, derivation.signal);
  } finally {
    wipeInputs(derivation);
  }
}
