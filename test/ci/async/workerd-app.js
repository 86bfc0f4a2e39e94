// The Worker that workerd.test.js calls. Each route answers with what it saw.

import { open, sealAsync } from 'fleetcipher';
import { cbc } from 'fleetcipher/aes';
import { ageEncrypt, ageEncryptStream } from 'fleetcipher/age';
import { scrypt, scryptAsync } from 'fleetcipher/kdf';

const key = new Uint8Array(32).fill(1);
const MiB = 2 ** 20;
const HOURS_OF_WORK = { N: 2 ** 14, r: 8, p: 100_000 };

const slowCipher = (length, signal) =>
  cbc(key, new Uint8Array(16)).encryptAsync(new Uint8Array(length), null, { signal });
const outcome = (promise) =>
  promise.then(
    () => 'resolved',
    (error) => error.name,
  );

let begun = 0;

/** Counts a call as begun once it has had some turns. */
function afterBeginning(promise) {
  setTimeout(() => begun++, 20);
  return promise;
}

const routes = {
  begun: () => begun,

  endlessKdf: () => afterBeginning(scryptAsync('password', 'salt', HOURS_OF_WORK)),

  async endlessCiphers() {
    afterBeginning();
    for (;;) await slowCipher(16 * MiB);
  },

  async endlessAge() {
    afterBeginning();
    for (;;) await ageEncrypt('password', 'data', { workFactor: 15 });
  },

  async endlessAgeStream() {
    afterBeginning();
    for (;;) {
      const { readable, writable } = ageEncryptStream('password', { workFactor: 15 });
      writable.close();
      await new Response(readable).arrayBuffer();
    }
  },

  async login() {
    const costs = { N: 2 ** 12, r: 8, p: 1 };
    const derived = await scryptAsync('password', 'salt', costs);
    return `${derived}` === `${scrypt('password', 'salt', costs)}`;
  },

  upload: async () => open(key, await sealAsync(key, new Uint8Array(3 * MiB))).length,

  abort() {
    const controller = new AbortController();
    const { signal } = controller;
    const calls = [
      ...[1, 2].map(() => scryptAsync('password', 'salt', { ...HOURS_OF_WORK, signal })),
      ...[1, 2].map(() => slowCipher(8 * MiB, signal)),
    ];
    controller.abort();
    return Promise.all(calls.map(outcome));
  },

  timeout: () => outcome(slowCipher(32 * MiB, AbortSignal.timeout(20))),
};

export default {
  async fetch(request) {
    const route = routes[new URL(request.url).pathname.slice(1)];
    return new Response(JSON.stringify(await route()));
  },
};
