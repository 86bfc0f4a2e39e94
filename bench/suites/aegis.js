// AEGIS. libsodium.js has two of the six variants. The others race against what they would replace:
// OpenSSL's AES-GCM on the native engine, and noble's ChaCha20-Poly1305 on the js engine.

import * as exported from 'fleetcipher/aegis';
import { openssl } from '../openssl.js';
import { load } from '../peers/index.js';
import { alternating, MiB, random, SIZES, sizeName } from '../workload.js';

/** @typedef {import('../measure.js').Peer} Peer */
/** @typedef {import('../worker.js').Context} Context */
/** @typedef {keyof typeof aegis} Name */

const aegis = { ...exported };
const { chacha20poly1305 } = await load('@noble/ciphers/chacha.js');
const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;

/** libsodium has no other. */
const OPTIONS = /** @type {const} */ ({ tagLength: 32 });

/** @type {Name[]} */
const NAMES = ['aegis128l', 'aegis128x2', 'aegis128x4', 'aegis256', 'aegis256x2', 'aegis256x4'];

/**
 * Another cipher on the same data. It cannot give our bytes, so the check is that ours opens.
 *
 * @param {Context} context @param {Name} name @param {boolean} isSealing @param {Buffer} data
 * @returns {Peer}
 */
function rival({ engine }, name, isSealing, data) {
  const nonce = alternating(() => random(12));
  /** @param {(isSealing: boolean, nonce: Buffer, input: Buffer) => any} call */
  const work = (call) => {
    const input = alternating((turn) =>
      isSealing ? data : Buffer.from(call(true, nonce(turn), data)).subarray(0, data.length + 16),
    );
    return (/** @type {number} */ turn) => call(isSealing, nonce(turn), input(turn));
  };
  if (engine !== 'native') {
    const key = random(32);
    return {
      name: 'noble ChaCha20-Poly1305',
      run: work((isSealing, nonce, input) =>
        chacha20poly1305(key, nonce)[isSealing ? 'encrypt' : 'decrypt'](input),
      ),
    };
  }
  const key = random(aegis[name].nonceLength);
  const algorithm = `aes-${8 * key.length}-gcm`;
  const output = Buffer.alloc(data.length + 48);
  return {
    name: `OpenSSL ${algorithm.toUpperCase()}`,
    run: work((isSealing, nonce, input) =>
      openssl(algorithm, isSealing, key, nonce, input, output),
    ),
  };
}

/**
 * @param {Context} context @param {Name} name @param {boolean} isSealing @param {number} size
 * @returns {Generator<import('../measure.js').Race>}
 */
function* rows(context, name, isSealing, size) {
  const method = isSealing ? 'encrypt' : 'decrypt';
  const row = `${name} ${method}, ${sizeName(size)}`;
  const rowIntoOutput = `${row}, into output`;
  if (!context.isWanted(row) && !context.isWanted(rowIntoOutput)) return;

  const factory = aegis[name];
  const key = random(factory.nonceLength);
  const nonce = alternating(() => random(factory.nonceLength));
  const cipher = (/** @type {number} */ turn) => factory(key, nonce(turn), null, OPTIONS);
  const data = random(size);
  const input = alternating((turn) => (isSealing ? data : cipher(turn).encrypt(data)));

  /** @param {string} engine @param {Name} variant @param {number} floor @param {number} goal */
  const target = (engine, variant, floor, goal) =>
    context.engine === engine && name === variant && size === MiB ? { floor, goal } : {};

  // Results are checked for turn 0 and then turn 1.
  let checkedTurn = 0;
  const agrees = (/** @type {Uint8Array} */ ours) =>
    data.equals(isSealing ? cipher(checkedTurn++).decrypt(ours) : ours);
  /** @type {Peer} */
  const other = { ...rival(context, name, isSealing, data), agrees };

  const theirs = sodium[`crypto_aead_${name}_${method}`];
  /** @param {object} floors @returns {Peer[]} */
  const libsodium = (floors) => {
    /** @type {import('../measure.js').Work} */
    const run = isSealing
      ? (turn) => theirs(data, null, null, nonce(turn), key)
      : (turn) => theirs(null, input(turn), null, nonce(turn), key);
    return theirs ? [{ name: 'libsodium.js', run, ...floors }] : [];
  };

  const isNative = context.engine === 'native';
  const isJs = context.engine === 'js';
  const allocating = isJs ? [] : libsodium(target('wasm', 'aegis128l', 1.5, 3));
  if (isJs) allocating.push({ ...other, ...target('js', 'aegis128l', 0.9, 1.3) });
  yield {
    name: row,
    bytes: size,
    run: (turn) => cipher(turn)[method](input(turn)),
    peers: allocating,
  };
  if (!isNative) return;

  const output = new Uint8Array(size + (isSealing ? OPTIONS.tagLength : 0));
  const writing = [other];
  if (size === MiB) writing.push(...libsodium(target('native', 'aegis128l', 30, 70)));
  if (size === MiB && name === 'aegis128x4') {
    const copy = new Uint8Array(size);
    const floors = target('native', name, context.isa === 'avx512' ? 0.7 : 0.6, 1);
    writing.push({ name: 'TypedArray.set', run: () => copy.set(data), agrees, ...floors });
  }
  yield {
    name: rowIntoOutput,
    bytes: size,
    run: (turn) => cipher(turn)[method](input(turn), output),
    peers: writing,
  };
}

/** @type {import('../worker.js').Suite} */
export default async function* (context) {
  for (const name of NAMES) {
    const isWide = name.includes('x');
    // The wide variants are for long messages on the native engine.
    if (isWide && context.engine !== 'native') continue;
    for (const size of SIZES.slice(isWide ? 2 : 0)) {
      for (const isSealing of [true, false]) yield* rows(context, name, isSealing, size);
    }
  }
}
