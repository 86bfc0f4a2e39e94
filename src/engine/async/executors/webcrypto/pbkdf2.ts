import { throwIfAborted, unlessAborted } from '../../../../base/signal.js';
import type { Derivation } from '../../../sync/derive.js';
import { Gate } from '../../gate.js';
import { place } from '../../scheduler.js';
import { derivationInTurns } from '../this-thread/derivation.js';
import type { DerivationExecutor } from '../types.js';
import { derivationInWorker, threadsForDerivations } from '../worker/derivation.js';
import { attempt, HASH_NAMES, hasWebCrypto, importKey } from './subtle.js';

/** Fewer take our kernels less time than a call of WebCrypto's does. */
const LEAST_ROUNDS = 500;
/** WebCrypto cannot be stopped, so a call with a signal leaves it no more than about a second. */
const MOST_ABORTABLE_ROUNDS = 2 ** 22;
/** The libraries behind WebCrypto count in signed 32-bit numbers. */
const MOST_ROUNDS = 2 ** 31 - 1;

/** Calls wait here and not in the browser's queue, where an abort would not reach them. */
const gate = /* @__PURE__ */ new Gate(threadsForDerivations, false);

function paramsOf({ kdf, inputs }: Derivation): Pbkdf2Params | undefined {
  if (kdf.name !== 'pbkdf2') return undefined;
  const hash = HASH_NAMES[kdf.hash];
  const salt = inputs.salt as BufferSource;
  return hash ? { name: 'PBKDF2', hash, salt, iterations: kdf.c } : undefined;
}

async function deriveByCall(derivation: Derivation): Promise<Uint8Array | undefined> {
  const { inputs, keyLength, signal } = derivation;
  const params = paramsOf(derivation) as Pbkdf2Params;
  const password = await importKey(inputs.password, 'PBKDF2', 'deriveBits').catch(() => undefined);
  if (!password) return undefined;
  const call = () => crypto.subtle.deriveBits(params, password, 8 * keyLength);
  const key = await attempt(call, () => throwIfAborted(signal));
  if (signal?.aborted) key?.fill(0);
  throwIfAborted(signal);
  return key;
}

export const pbkdf2OnWebCrypto: DerivationExecutor = {
  accepts(derivation) {
    const { keyLength, signal } = derivation;
    // Each block of the key takes all the iterations, and has at least 20 bytes.
    const rounds = (paramsOf(derivation)?.iterations ?? 0) * Math.ceil(keyLength / 20);
    const most = signal ? MOST_ABORTABLE_ROUNDS : MOST_ROUNDS;
    return rounds >= LEAST_ROUNDS && rounds <= most && hasWebCrypto();
  },
  async run(derivation, signal) {
    // Aborted work keeps its place until it ends, but the caller does not wait.
    const work = gate.run(() => deriveByCall(derivation), signal);
    const key = await unlessAborted(work, signal);
    return (
      key ?? place([derivationInWorker, derivationInTurns], derivation).run(derivation, signal)
    );
  },
};
