import { throwIfAborted, unlessAborted } from '../../../../base/signal.js';
import { watch } from '../../../sync/derive.js';
import { Gate } from '../../gate.js';
import type { DerivationExecutor } from '../types.js';

/** One at a time: several would be no sooner done, and their memory and stalls would add up. */
const gate = /* @__PURE__ */ new Gate(() => 1, true);

export const derivationInTurns: DerivationExecutor = {
  accepts: () => true,
  run: (derivation, signal) =>
    gate.run(async (renew) => {
      const { portable, costs, inputs } = derivation;
      const { controls, rethrow } = watch(derivation, renew);
      // The call returns its promise before it does any work.
      await undefined;
      throwIfAborted(signal);
      return unlessAborted(portable.deriveAsync(costs, inputs, controls).catch(rethrow), signal);
    }, signal),
};
