// Many short calls, after which the process must hold no more memory than it did early on.

import { setImmediate } from 'node:timers/promises';
import { engine } from 'fleetcipher';
import { library } from '../support/ciphers.js';
import { MIB, mib, seconds } from './meters.js';

/** At a million calls, these catch a leak of 3 bytes a call in JavaScript, or 45 in the addon. */
const MOST_HEAP_GROWTH = 2 * MIB;
const MOST_RESIDENT_GROWTH = 32 * MIB;

const [{ xchacha20poly1305, chachaStream }, { gcm }, { sha256 }, { encryptStream }] =
  await Promise.all(['chacha', 'aes', 'hash', 'stream'].map(library));

/** Just too long for an asynchronous call to do at once. */
const LONG_BYTES = engine().name === 'native' ? 66_000 : 2100;
const [key, nonce, short, long] = [32, 24, 64, LONG_BYTES].map((length) =>
  new Uint8Array(length).fill(1),
);

/** @param {any} error */
function expectForgery(error) {
  if (error.code !== 'ERR_AUTHENTICATION') throw error;
}

/** @type {Uint8Array[]} */
const kept = [];

/** @type {Record<string, (i: number) => unknown>} */
const SUBJECTS = {
  calls: (i) => void (i % 8 ? xchacha20poly1305 : gcm)(key, nonce).encrypt(short),
  'failed decryptions': (i) => {
    try {
      (i % 8 ? xchacha20poly1305 : gcm)(key, nonce).decrypt(short);
    } catch (error) {
      return expectForgery(error);
    }
    throw new Error('a forgery was accepted');
  },
  'abandoned keystreams, keys and hashes': (i) => {
    if (i % 3 === 0) chachaStream(key, nonce).xor(short);
    else if (i % 3 === 1) xchacha20poly1305.withKey(key).encrypt(nonce, short);
    else sha256.create().update(short);
  },
  'failed asynchronous decryptions': () =>
    xchacha20poly1305(key, nonce).decryptAsync(long).catch(expectForgery),
  'abandoned web streams': async () => {
    const { readable, writable } = encryptStream(key);
    const written = writable.getWriter().write(short);
    await Promise.all([readable.getReader().read(), written]);
  },
};

/** @type {typeof SUBJECTS} */
const FAULTS = {
  'results that are kept': () => void kept.push(xchacha20poly1305(key, nonce).encrypt(short)),
};

async function settledMemory() {
  // Buffers are freed, and finalizers run, some turns after the collection that finds them.
  for (let i = 0; i < 3; i++) {
    /** @type {any} */ (globalThis).gc();
    await setImmediate();
  }
  const { heapUsed, external, rss } = process.memoryUsage();
  return { heap: heapUsed + external, rss };
}

/** @type {import('./meters.js').Part} */
export default {
  subjects: Object.keys(SUBJECTS),
  controls: { 'results that are kept': 'flat memory' },
  async run(name, count) {
    const call = SUBJECTS[name] ?? FAULTS[name];
    const start = seconds();
    let early = { heap: 0, rss: 0 };
    for (let i = 0; i < count; i++) {
      if (i === count >> 2) early = await settledMemory();
      const result = call(i);
      if (result) await result;
    }
    const late = await settledMemory();
    const [heap, rss] = [late.heap - early.heap, late.rss - early.rss];
    return {
      holds: { 'flat memory': heap < MOST_HEAP_GROWTH && rss < MOST_RESIDENT_GROWTH },
      figures: `${count} in ${(seconds() - start).toFixed(1)} s, heap grew ${mib(heap)}, resident memory ${mib(rss)}`,
    };
  },
};
