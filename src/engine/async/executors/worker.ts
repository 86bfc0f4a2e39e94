// Password KDFs in a Web Worker, on the wasm engine.
//
// A page's policy may forbid Workers. Then the constructor throws (Trusted Types), or the Worker
// reports an error (a Content Security Policy). Nothing is sent to one until it has answered.

import { throwIfAborted, unlessAborted } from '../../../base/signal.js';
import { type Derivation, encodeRequest } from '../../backends/derivation.js';
import { kdfBackend } from '../../backends/select.js';
import { progressReporter } from '../../kdf.js';
import { Limiter } from '../limit.js';
import { type Order, PROGRAM, type Reply } from './worker-program.js';

/** Each derivation under way has its own memory. */
const MOST_THREADS = 4;

/** For derivations off the page's thread, in Workers and on WebCrypto: all the cores but one. */
export const backgroundDerivations: Limiter = /* @__PURE__ */ new Limiter(() => {
  const cores = globalThis.navigator?.hardwareConcurrency || 2;
  return Math.max(1, Math.min(cores - 1, MOST_THREADS));
}, Infinity);

/** Gives no key if no Worker can do the work, for want of permission or of memory. */
export function deriveInWorker(derivation: Derivation): Promise<Uint8Array | undefined> {
  return backgroundDerivations.run(async () => {
    const worker = await takeWorker();
    if (!worker) return undefined;
    try {
      // After an abort, the inputs have been wiped.
      throwIfAborted(derivation.signal);
      return await inWorker(worker, derivation);
    } finally {
      releaseWorker(worker);
    }
  }, derivation.signal);
}

/** Tells whether the browser could send the order. */
function send(worker: Worker, derivation: Derivation): boolean {
  const { kdf, keyLength, onProgress } = derivation;
  const module = kdfBackend(kdf).module as WebAssembly.Module;
  const request = encodeRequest(derivation);
  const reportsProgress = onProgress !== undefined;
  const order: Order = { module, algorithm: kdf.algorithm, request, keyLength, reportsProgress };
  try {
    // Transferred, so that no copy of the password is left on the way.
    worker.postMessage(order, [request.buffer]);
    return true;
  } catch {
    request.fill(0);
    return false;
  }
}

/** Settles when the Worker has wiped its memory, with no key if it could not do the work. */
async function inWorker(worker: Worker, derivation: Derivation): Promise<Uint8Array | undefined> {
  if (!send(worker, derivation)) return undefined;
  const report = progressReporter(derivation);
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

/** A Worker that is not heard from in this time is done without, until it is. */
const START_MILLISECONDS = 2000;
/** Starting one takes some 10 ms. An idle one holds its last derivation's wiped memory. */
const IDLE_MILLISECONDS = 1000;

const idle = /* @__PURE__ */ new Map<Worker, ReturnType<typeof setTimeout>>();
let hasFailed = false;

/** A Worker that is ready for an order, if one can be had. */
async function takeWorker(): Promise<Worker | undefined> {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  if (hasFailed) return undefined;
  try {
    return await start();
  } catch {
    hasFailed = true;
    return undefined;
  }
}

/** For a Worker that has no work. */
function releaseWorker(worker: Worker): void {
  function retire(): void {
    if (idle.delete(worker)) worker.terminate();
  }
  worker.onmessage = worker.onerror = null;
  idle.set(worker, setTimeout(retire, IDLE_MILLISECONDS));
}

async function start(): Promise<Worker> {
  const url = URL.createObjectURL(new Blob([PROGRAM], { type: 'text/javascript' }));
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const worker = new Worker(url, { name: 'fleetcipher' });
      worker.onmessage = () => resolve(worker);
      worker.onerror = (event) => {
        // Otherwise it would reach the page's own handler of errors.
        event.preventDefault();
        worker.terminate();
        reject(event);
      };
      timer = setTimeout(() => {
        worker.onmessage = () => {
          hasFailed = false;
          releaseWorker(worker);
        };
        reject();
      }, START_MILLISECONDS);
    });
  } finally {
    clearTimeout(timer);
    URL.revokeObjectURL(url);
  }
}
