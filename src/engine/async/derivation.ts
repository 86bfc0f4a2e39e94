import { throwIfAborted, unlessAborted } from '../../base/signal.js';
import { type Derivation, wipeInputs } from '../backends/derivation.js';
import { kdfBackend } from '../backends/select.js';
import { MAY_HAVE_ADDON } from '../host.js';
import { deriveOnPool } from './executors/pool.js';
import { deriveInTurns } from './executors/this-thread.js';
import { deriveOnWebCrypto } from './executors/webcrypto/hashes.js';
import { deriveInWorker } from './executors/worker.js';
import { type Host, place, type Request } from './place.js';
import { hostOf } from './request.js';

/**
 * As `derive`, without blocking. An abort rejects at once, while the work keeps its place until it
 * has wiped its memory.
 */
export async function deriveAsync(derivation: Derivation): Promise<Uint8Array> {
  const { kdf, signal } = derivation;
  try {
    throwIfAborted(signal);
    return await unlessAborted(deriveOn(hostOf(kdfBackend(kdf)), derivation), signal);
  } finally {
    wipeInputs(derivation);
  }
}

/** What WebCrypto or a Worker turns out to be unable to do is placed again, on a host without it. */
async function deriveOn(host: Host, derivation: Derivation): Promise<Uint8Array> {
  const where = place(requestFor(derivation), host);
  if (MAY_HAVE_ADDON && where === 'pool') return deriveOnPool(derivation);
  if (BUILD === 'web' && where === 'webcrypto') {
    const key = await deriveOnWebCrypto(derivation);
    return key ?? deriveOn({ ...host, hasWebCrypto: false }, derivation);
  }
  if (BUILD === 'web' && where === 'worker') {
    const key = await deriveInWorker(derivation);
    return key ?? deriveOn({ ...host, hasWorkers: false }, derivation);
  }
  return deriveInTurns(derivation);
}

function requestFor({ kdf, keyLength, signal }: Derivation): Request {
  return {
    kind: 'derivation',
    microseconds: kdf.microseconds,
    // Each block of the key takes all the iterations, and has at least 20 bytes.
    webCryptoRounds: (kdf.webCrypto?.iterations ?? 0) * Math.ceil(keyLength / 20),
    isAbortable: signal !== undefined,
  };
}
