// Times each library on the same message. They take turns, since a device's speed drifts.

import { aegis128l } from 'fleetcipher/aegis';
import { ctr, gcm } from 'fleetcipher/aes';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { equalBytes, randomBytes } from 'fleetcipher/utils';
import * as noble from './noble/index.js';

const MESSAGE_BYTES = 2 ** 20;
const ROUNDS = 5;
const TURN_MS = 40;

/** @typedef {() => Uint8Array | Promise<Uint8Array>} Encrypt */
/** @typedef {{ cipher: string, speeds: { library: string, megabytes: number }[] }} Result */

/** The key and the nonces repeat, which is safe only because the results are thrown away. */
async function contestants() {
  const [key, data] = [randomBytes(32), randomBytes(MESSAGE_BYTES)];
  const [nonce, block] = [randomBytes(12), randomBytes(16)];

  /**
   * @param {AesGcmParams | AesCtrParams} parameters
   * @returns {Promise<Record<string, Encrypt>>} nothing on a page that is not a secure context
   */
  async function webCrypto(parameters) {
    const { subtle } = crypto;
    if (!subtle) return {};
    const imported = await subtle.importKey('raw', key, parameters.name, false, ['encrypt']);
    return {
      WebCrypto: async () => new Uint8Array(await subtle.encrypt(parameters, imported, data)),
    };
  }

  return /** @type {Record<string, Record<string, Encrypt>>} */ ({
    'ChaCha20-Poly1305': {
      fleetcipher: () => chacha20poly1305(key, nonce).encrypt(data),
      noble: () => noble.chacha20poly1305(key, nonce).encrypt(data),
    },
    'AES-256-GCM': {
      fleetcipher: () => gcm(key, nonce).encrypt(data),
      noble: () => noble.gcm(key, nonce).encrypt(data),
      ...(await webCrypto({ name: 'AES-GCM', iv: nonce })),
    },
    'AES-256-CTR': {
      fleetcipher: () => ctr(key, block).encrypt(data),
      noble: () => noble.ctr(key, block).encrypt(data),
      ...(await webCrypto({ name: 'AES-CTR', counter: block, length: 128 })),
    },
    'AEGIS-128L': { fleetcipher: () => aegis128l(key.subarray(16), block).encrypt(data) },
  });
}

/** @param {Encrypt} encrypt @returns {Promise<number>} megabytes a second */
async function takeTurn(encrypt) {
  // Lets the page draw and take input.
  await new Promise((resolve) => setTimeout(resolve));
  const start = performance.now();
  let calls = 0;
  for (; performance.now() - start < TURN_MS; calls++) await encrypt();
  return (calls * MESSAGE_BYTES) / (performance.now() - start) / 1000;
}

/** @returns {AsyncGenerator<Result>} */
export async function* measure() {
  for (const [cipher, libraries] of Object.entries(await contestants())) {
    const expected = await libraries.fleetcipher();
    const entries = Object.entries(libraries);
    for (const [library, encrypt] of entries) {
      if (!equalBytes(await encrypt(), expected))
        throw new Error(`${library} differs on ${cipher}`);
    }
    const samples = entries.map(() => /** @type {number[]} */ ([]));
    for (let round = 0; round < ROUNDS; round++) {
      for (const [i, [, encrypt]] of entries.entries()) samples[i].push(await takeTurn(encrypt));
    }
    const medians = samples.map((values) => values.sort((a, b) => a - b)[ROUNDS >> 1]);
    yield { cipher, speeds: entries.map(([library], i) => ({ library, megabytes: medians[i] })) };
  }
}
