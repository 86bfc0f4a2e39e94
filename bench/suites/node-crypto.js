// The same lines of code on `fleetcipher/compat/node-crypto` and on `node:crypto`.

import crypto from 'node:crypto';
import adapter from 'fleetcipher/compat/node-crypto';
import { alternating, KiB, MiB, random, SIZES, sizeName } from '../workload.js';

/** @typedef {(library: any, turn: number) => unknown} Program */

/** @type {Record<number, { floor: number, goal: number }>} */
const GCM_TARGETS = { 64: { floor: 1.5, goal: 3 }, [MiB]: { floor: 1.3, goal: 2 } };

/** @param {string} name @param {number} bytes @param {Program} program @param {object} [target] */
const race = (name, bytes, program, target) => ({
  name: `${name}, ${sizeName(bytes)}`,
  bytes,
  run: (/** @type {number} */ turn) => program(adapter, turn),
  peers: [
    {
      name: 'node:crypto',
      run: (/** @type {number} */ turn) => program(crypto, turn),
      agrees: (/** @type {any} */ a, /** @type {any} */ b) => Buffer.from(a).equals(Buffer.from(b)),
      ...target,
    },
  ],
});

/** @param {string} name @param {number} size @param {object} [target] */
function* aeadRaces(name, size, target) {
  const [key, data] = [random(32), random(size)];
  const iv = alternating(() => random(12));
  /** @param {any} library @param {number} turn */
  function encrypt(library, turn) {
    const cipher = library.createCipheriv(name, key, iv(turn));
    const ciphertext = cipher.update(data);
    cipher.final();
    return { ciphertext, tag: cipher.getAuthTag() };
  }
  const sealed = alternating((turn) => encrypt(crypto, turn));
  /** @type {Program} */
  function decrypt(library, turn) {
    const { ciphertext, tag } = sealed(turn);
    const decipher = library.createDecipheriv(name, key, iv(turn)).setAuthTag(tag);
    const plaintext = decipher.update(ciphertext);
    decipher.final();
    return plaintext;
  }
  yield race(`${name} encrypt`, size, (library, turn) => encrypt(library, turn).tag, target);
  yield race(`${name} decrypt`, size, decrypt, target);
}

/** As applications write it, with text in and out. @param {number} size */
function* textRaces(size) {
  const [key, text] = [random(32), random(size / 2).toString('hex')];
  const iv = alternating(() => random(16));
  /** @type {Program} */
  function encrypt(library, turn) {
    const cipher = library.createCipheriv('aes-256-cbc', key, iv(turn));
    return cipher.update(text, 'utf8', 'base64') + cipher.final('base64');
  }
  const stored = alternating((turn) => encrypt(crypto, turn));
  yield race('aes-256-cbc from text to base64', size, encrypt);
  yield race('aes-256-cbc from base64 to text', size, (library, turn) => {
    const decipher = library.createDecipheriv('aes-256-cbc', key, iv(turn));
    return decipher.update(stored(turn), 'base64', 'utf8') + decipher.final('utf8');
  });
  yield race('createHash sha256 to hex', size, (library) =>
    library.createHash('sha256').update(text).digest('hex'),
  );
  yield race('createHmac sha256 to base64', size, (library) =>
    library.createHmac('sha256', key).update(text).digest('base64'),
  );
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  if (engine !== 'native') return;
  for (const size of SIZES) yield* aeadRaces('aes-256-gcm', size, GCM_TARGETS[size]);
  for (const size of [64, 16 * KiB]) {
    yield* aeadRaces('chacha20-poly1305', size);
    yield* textRaces(size);
  }
}
