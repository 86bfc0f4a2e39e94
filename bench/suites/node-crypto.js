// The same lines of code on `fleetcipher/compat/node-crypto` and on `node:crypto`.

import crypto from 'node:crypto';
import adapter from 'fleetcipher/compat/node-crypto';
import { target } from '../report.js';
import { alternating, KiB, MiB, random, SIZES, sizeName } from '../workload.js';

/** @typedef {(library: any, turn: number) => unknown} Program */

/** @type {Record<number, { floor: number, goal: number }>} */
const GCM_TARGETS = { 64: { floor: 1.5, goal: 3 }, [MiB]: { floor: 1.3, goal: 2 } };

/** @type {Record<number, object>} */
const HASH_TARGETS = { 64: { floor: 0.5, goal: 1 }, [KiB]: { floor: 0.6, goal: 1 } };

/** @param {string} name @param {number} bytes @param {Program} program @param {object} [floors] */
const race = (name, bytes, program, floors) => ({
  name: `${name}, ${sizeName(bytes)}`,
  bytes,
  run: (/** @type {number} */ turn) => program(adapter, turn),
  peers: [
    {
      name: 'node:crypto',
      run: (/** @type {number} */ turn) => program(crypto, turn),
      agrees: (/** @type {any} */ a, /** @type {any} */ b) => Buffer.from(a).equals(Buffer.from(b)),
      ...floors,
    },
  ],
});

/** @param {string} name @param {number} size @param {object} [floors] */
function* aeadRaces(name, size, floors) {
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
  yield race(`${name} encrypt`, size, (library, turn) => encrypt(library, turn).tag, floors);
  yield race(`${name} decrypt`, size, decrypt, floors);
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
}

/** @param {number} size @param {boolean} hasFloors */
function* hashRaces(size, hasFloors) {
  const key = random(32);
  const inputs = { text: random(size / 2).toString('hex'), bytes: random(size) };
  for (const [form, data] of Object.entries(inputs)) {
    yield race(
      `createHash sha256 from ${form} to hex`,
      size,
      (library) => library.createHash('sha256').update(data).digest('hex'),
      hasFloors ? HASH_TARGETS[size] : {},
    );
    yield race(
      `createHmac sha256 from ${form} to base64`,
      size,
      (library) => library.createHmac('sha256', key).update(data).digest('base64'),
      target(hasFloors && size === 64, 1.6, 3),
    );
  }
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ host, engine }) {
  if (engine !== 'native') return;
  for (const size of SIZES)
    yield* aeadRaces('aes-256-gcm', size, host === 'node20' ? GCM_TARGETS[size] : {});
  for (const size of [64, KiB, 16 * KiB]) {
    // Bun's node:crypto lacks this cipher.
    if (host !== 'bun') yield* aeadRaces('chacha20-poly1305', size);
    yield* textRaces(size);
    yield* hashRaces(size, host === 'node26');
  }
}
