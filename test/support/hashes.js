import { sha1, sha224, sha256, sha384, sha512 } from 'fleetcipher/hash';

const BY_NAME = { sha1, sha224, sha256, sha384, sha512 };

/** Each hash function, with the name that node:crypto gives it. */
export const HASHES = Object.entries(BY_NAME);

/** The function for a name in the published vectors, such as `SHA-256`. */
export const hashNamed = (name) => BY_NAME[name.replace('SHA-', 'sha')];

/** How often the event loop came round while `promise` was pending. */
export async function turnsDuring(promise) {
  let turns = 0;
  let next = setImmediate(function count() {
    turns++;
    next = setImmediate(count);
  });
  await promise.finally(() => clearImmediate(next));
  return turns;
}
