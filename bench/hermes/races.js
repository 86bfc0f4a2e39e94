// The work that is timed on Hermes, with 256-bit keys where there is a choice. The peer is noble.

import * as aegis from 'fleetcipher/aegis';
import * as aes from 'fleetcipher/aes';
import * as chacha from 'fleetcipher/chacha';
import * as salsa from 'fleetcipher/salsa';
import { noble } from '../peers/noble.js';

/** @type {Record<string, any>} */
const ours = { ...aegis, ...aes, ...chacha, ...salsa };

const SIZES = { '64 B': 64, '64 KiB': 65_536 };
const CIPHERS = [
  'xchacha20poly1305',
  'xsalsa20poly1305',
  'gcm',
  'gcmsiv',
  'ctr',
  'cbc',
  'aegis128l',
];

/** Patterns of "engine, name", with the floor and the goal. @type {[RegExp, number, number][]} */
const TARGETS = [
  [/^native, (gcm|xchacha20poly1305) .* 64 KiB/, 100, 1000],
  [/^native, (gcm|xchacha20poly1305) .* 64 B/, 10, 40],
  [/^js, xchacha20poly1305 .* 64 KiB/, 1, 1.5],
  [/^js, gcm .* 64 KiB/, 0.35, 0.7],
  [/^js, cbc encrypt, 64 KiB/, 0.15, 0.4],
];

/** Hermes has no `crypto`, and nothing here is secret. @param {number} length */
const random = (length) => Uint8Array.from({ length }, () => 256 * Math.random());

/** @param {Uint8Array} a @param {Uint8Array} b */
const areEqual = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/**
 * @param {any} factory @param {'encrypt' | 'decrypt'} method @param {Uint8Array} data
 * @param {number} keyLength
 */
function workload(factory, method, data, keyLength) {
  const key = random(keyLength);
  const nonces = [random(factory.nonceLength), random(factory.nonceLength)];
  const inputs = nonces.map((nonce) =>
    method === 'encrypt' ? data : factory(key, nonce).encrypt(data),
  );
  /** @param {any} cipher @returns {import('../measure.js').Work} */
  const on = (cipher) => (turn) => cipher(key, nonces[turn & 1])[method](inputs[turn & 1]);
  return on;
}

/**
 * @param {string} cipher @param {'encrypt' | 'decrypt'} method @param {number} bytes
 * @returns {{ run: import('../measure.js').Work, peer: import('../measure.js').Peer }}
 */
function sides(cipher, method, bytes) {
  const data = random(bytes);
  const on = workload(ours[cipher], method, data, cipher === 'aegis128l' ? 16 : 32);
  if (cipher in noble) {
    const peer = { name: 'noble', run: on(noble[cipher]), agrees: areEqual };
    return { run: on(ours[cipher]), peer };
  }
  // noble has no AEGIS, so its ChaCha20-Poly1305 stands in. Only the plaintexts can be equal.
  const run = workload(noble.chacha20poly1305, method, data, 32)(noble.chacha20poly1305);
  /** @type {typeof areEqual} */
  const agrees = method === 'decrypt' ? areEqual : (a, b) => a.length === b.length;
  return { run: on(ours[cipher]), peer: { name: 'noble ChaCha', run, agrees } };
}

/**
 * @param {string} engine @param {RegExp} pattern
 * @returns {Generator<import('../measure.js').Race>}
 */
export function* races(engine, pattern) {
  for (const cipher of CIPHERS) {
    for (const [size, bytes] of Object.entries(SIZES)) {
      for (const method of /** @type {const} */ (['encrypt', 'decrypt'])) {
        const name = `${cipher} ${method}, ${size}`;
        if (!pattern.test(name)) continue;
        const { run, peer } = sides(cipher, method, bytes);
        const [, floor, goal] = TARGETS.find(([row]) => row.test(`${engine}, ${name}`)) ?? [];
        yield { name, bytes, run, peers: [{ ...peer, floor, goal }] };
      }
    }
  }
}
