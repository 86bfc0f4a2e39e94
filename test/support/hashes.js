import { blake2b, sha1, sha224, sha256, sha384, sha512 } from 'fleetcipher/hash';

const BY_NAME = { sha1, sha224, sha256, sha384, sha512, blake2b512: blake2b };

/** Each hash function, with the name that node:crypto gives it. */
export const HASHES = Object.entries(BY_NAME);

/** The function for a name in the published vectors, such as `SHA-256`. */
export const hashNamed = (name) => BY_NAME[name.replace('SHA-', 'sha')];

/**
 * How often other work could run while `promise` was pending: once when the microtasks ran out,
 * and then on each pass of the event loop. A job on the thread pool may end before the first pass.
 */
export async function turnsDuring(promise) {
  let turns = 0;
  let isPending = true;
  function count() {
    if (!isPending) return;
    turns++;
    setImmediate(count);
  }
  queueMicrotask(() => process.nextTick(count));
  await promise.finally(() => {
    isPending = false;
  });
  return turns;
}
