// Password KDFs in a Web Worker, on the wasm engine. Whatever a Worker cannot do, for want of
// permission or of memory, is left to this thread.

import { throwIfAborted, unlessAborted } from '../../../../base/signal.js';
import { encodeRequest, type Kdf } from '../../../backends/kdf/request.js';
import { allocating } from '../../../backends/kdf/run.js';
import { kdfBackend } from '../../../backends/kdf/select.js';
import { type Derivation, watch } from '../../../sync/derive.js';
import { Gate } from '../../gate.js';
import { derivationInTurns } from '../this-thread/derivation.js';
import type { DerivationExecutor } from '../types.js';
import type { Job, Reply } from './program.js';
import { hasWorkers, releaseWorker, takeWorker } from './workers.js';

/** Each derivation under way has its own memory. */
const MOST_THREADS = 4;

/** All the cores but the page's. */
export function threadsForDerivations(): number {
  const cores = globalThis.navigator?.hardwareConcurrency || 2;
  return Math.max(1, Math.min(cores - 1, MOST_THREADS));
}

/** About the microseconds of work: a round of PBKDF2, or a KiB of memory, takes one. */
function costOf(kdf: Kdf): number {
  if (kdf.name === 'pbkdf2') return kdf.c;
  return kdf.name === 'scrypt' ? (kdf.N * kdf.r * kdf.p) / 4 : kdf.m * kdf.t;
}

/** Less is done before a Worker could start. */
const LEAST_COST = 4096;

const gate = /* @__PURE__ */ new Gate(threadsForDerivations, false);

/** Tells whether the browser could send the job. */
function send(worker: Worker, derivation: Derivation): boolean {
  const { kdf, keyLength, onProgress } = derivation;
  const module = kdfBackend(kdf).module as WebAssembly.Module;
  const request = allocating(() => encodeRequest(derivation));
  const job: Job = { module, request, keyLength, reportsProgress: onProgress !== undefined };
  try {
    // Transferred, so that no copy of the password is left on the way.
    worker.postMessage(job, [request.buffer]);
    return true;
  } catch {
    request.fill(0);
    return false;
  }
}

/** Settles when the Worker has wiped its memory, with no key if it could not do the work. */
async function inWorker(worker: Worker, derivation: Derivation): Promise<Uint8Array | undefined> {
  if (!send(worker, derivation)) return undefined;
  const report = watch(derivation);
  let fail: ((error: unknown) => void) | undefined;
  const failed = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const ended = new Promise<Uint8Array | undefined>((resolve) => {
    worker.onerror = () => resolve(undefined);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (typeof data !== 'number') return resolve(data.key);
      try {
        if (fail) report(data);
      } catch (error) {
        fail?.(error);
      }
    };
  });
  try {
    const key = await unlessAborted(Promise.race([ended, failed]), derivation.signal);
    if (key) report(1);
    return key;
  } catch (error) {
    fail = undefined;
    // Terminating the Worker would leave the password in its memory.
    worker.postMessage('abandon');
    (await ended)?.fill(0);
    throw error;
  }
}

async function whileAdmitted(derivation: Derivation): Promise<Uint8Array | undefined> {
  const worker = await takeWorker();
  if (!worker) return undefined;
  try {
    // After an abort, the inputs have been wiped.
    throwIfAborted(derivation.signal);
    return await inWorker(worker, derivation);
  } finally {
    releaseWorker(worker);
  }
}

export const derivationInWorker: DerivationExecutor = {
  accepts: ({ kdf }) =>
    costOf(kdf) >= LEAST_COST && hasWorkers() && kdfBackend(kdf).module !== undefined,
  async run(derivation, signal) {
    // Aborted work keeps its place while it wipes its memory, but the caller does not wait.
    const work = gate.run(() => whileAdmitted(derivation), signal);
    return (await unlessAborted(work, signal)) ?? derivationInTurns.run(derivation, signal);
  },
};
