// `seal` and `open` of short messages, alone and in lists.

import { release } from 'node:os';
import { open, openMany, seal, sealMany } from 'fleetcipher';
import { load } from '../peers/index.js';
import { target } from '../report.js';
import { KiB, random, sizeName } from '../workload.js';

const { xchacha20poly1305 } = await load('@noble/ciphers/chacha.js');
const { managedNonce } = await load('@noble/ciphers/utils.js');
const { default: sodium } = await load('sodium-native');

const key = random(32);
const managed = managedNonce(xchacha20poly1305);
const LIST_LENGTH = 1000;

/** @typedef {{ seal(data: Buffer): Uint8Array, open(sealed: Buffer): Uint8Array }} Library */

/** With results from `Buffer`'s pool, which is the cheapest way to use it. @type {Library} */
const sodiumNative = {
  seal(data) {
    const sealed = Buffer.allocUnsafe(data.length + 40);
    const [nonce, rest] = [sealed.subarray(0, 24), sealed.subarray(24)];
    sodium.randombytes_buf(nonce);
    sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(rest, data, null, null, nonce, key);
    return sealed;
  },
  open(sealed) {
    const data = Buffer.allocUnsafe(sealed.length - 40);
    const [nonce, rest] = [sealed.subarray(0, 24), sealed.subarray(24)];
    sodium.crypto_aead_xchacha20poly1305_ietf_decrypt(data, null, rest, null, nonce, key);
    return data;
  },
};

/** @type {Library} */
const noble = {
  seal: (data) => managed(key).encrypt(data),
  open: (sealed) => managed(key).decrypt(sealed),
};

/** Nonces are random, so each side opens what the other sealed. @param {any} a @param {any} b */
const sealAlike = (a, b) => Buffer.compare(noble.open(a), open(key, b)) === 0;
/** @param {(a: any, b: any) => boolean} agrees @returns {(a: any[], b: any[]) => boolean} */
const each = (agrees) => (a, b) => a.length === b.length && a.every((it, i) => agrees(it, b[i]));

/** From 6.11 on, Linux gives random bytes without a system call. */
const HAS_VDSO =
  process.platform === 'linux' && release().localeCompare('6.11', 'en', { numeric: true }) >= 0;

const FLOORS_AGAINST_NOBLE = {
  native: { floor: 1.3, goal: 3 },
  wasm: { floor: 0.9, goal: 2 },
  js: { floor: 0.95, goal: 2 },
};

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  const isNative = engine === 'native';
  const message = random(64);
  const sealed = Buffer.from(seal(key, message).buffer);
  const sodiumSeal = { name: 'sodium-native', run: () => sodiumNative.seal(message) };
  yield {
    name: 'seal, 64 B',
    bytes: 64,
    run: () => seal(key, message),
    peers: [
      { name: 'noble', run: () => noble.seal(message), ...FLOORS_AGAINST_NOBLE[engine] },
      ...(isNative ? [{ ...sodiumSeal, floor: HAS_VDSO ? 1.35 : 1, goal: 2.5 }] : []),
    ].map((peer) => ({ ...peer, agrees: sealAlike })),
  };
  yield {
    name: 'open, 64 B',
    bytes: 64,
    run: () => open(key, sealed),
    peers: [
      { name: 'noble', run: () => noble.open(sealed) },
      ...(isNative ? [{ name: 'sodium-native', run: () => sodiumNative.open(sealed) }] : []),
    ],
  };

  const [name, peer] = isNative ? ['sodium-native', sodiumNative] : ['noble', noble];
  for (const size of [64, KiB]) {
    const messages = Array.from({ length: LIST_LENGTH }, () => random(size));
    const list = messages.map((data) => Buffer.from(seal(key, data).buffer));
    const inLoop = { name: `${name}, in a loop`, ...target(isNative && size === 64, 2.5, 8) };
    const [work, bytes] = [`1,000 of ${sizeName(size)}`, LIST_LENGTH * size];
    yield {
      name: `sealMany, ${work}`,
      bytes,
      run: () => sealMany(key, messages),
      peers: [{ ...inLoop, run: () => messages.map(peer.seal), agrees: each(sealAlike) }],
    };
    const agrees = each((a, b) => Buffer.compare(a, b) === 0);
    yield {
      name: `openMany, ${work}`,
      bytes,
      run: () => openMany(key, list),
      peers: [{ ...inLoop, run: () => list.map(peer.open), agrees }],
    };
  }
}
