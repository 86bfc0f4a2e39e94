import { fitsCore, toOperation } from '../../../sync/derive.js';
import { Gate } from '../../gate.js';
import type { DerivationExecutor } from '../types.js';
import { performJob } from './job.js';
import { isOnAddon, threadLimit } from './threads.js';

const gate = /* @__PURE__ */ new Gate(threadLimit, false);

export const derivationOnPool: DerivationExecutor = {
  accepts: (derivation) => isOnAddon(derivation.kernel.family) && fitsCore(derivation),
  async run(derivation, signal) {
    const op = toOperation(derivation);
    await gate.run(() => performJob(op, signal, Number.POSITIVE_INFINITY), signal);
    derivation.controls.onProgress?.(1);
    return op.output;
  },
};
