// Key derivation.

import { hkdfSync, scrypt as nodeScrypt, pbkdf2Sync, scryptSync } from 'node:crypto';
import { promisify } from 'node:util';
import { argon2id as nobleArgon2id } from '@noble/hashes/argon2.js';
import { hkdf as nobleHkdf } from '@noble/hashes/hkdf.js';
import { pbkdf2 as noblePbkdf2 } from '@noble/hashes/pbkdf2.js';
import { scrypt as nobleScrypt } from '@noble/hashes/scrypt.js';
import { sha256 as nobleSha256 } from '@noble/hashes/sha2.js';
import { sha256 } from 'fleetcipher/hash';
import { argon2id, argon2idAsync, hkdf, pbkdf2, scrypt, scryptAsync } from 'fleetcipher/kdf';
import { load } from '../peers/index.js';
import { target } from '../report.js';
import { KiB, MiB, random, sizeName } from '../workload.js';

const { default: sodiumNative } = await load('sodium-native');
const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;
const { default: npmArgon2 } = await load('argon2');
const hashWasm = await load('hash-wasm');

const [password, salt, longSalt] = [random(16), random(16), random(32)];

/** @typedef {import('../measure.js').Race} Race */

/**
 * A row reports the time of one derivation, so its `bytes` are those of the key.
 *
 * @param {string} name @param {() => unknown} run
 * @param {(import('../measure.js').Peer | false)[]} peers
 * @returns {Race}
 */
const race = (name, run, peers) => ({
  name,
  bytes: 32,
  run,
  isAsync: name.includes('Async'),
  peers: peers.filter((peer) => peer !== false),
});

/** @param {string} name one of sodium-native's password hashes @param {...unknown} rest */
function viaSodiumNative(name, ...rest) {
  const key = Buffer.alloc(32);
  sodiumNative[name](key, password, ...rest);
  return key;
}

/** @param {string} engine @param {() => unknown} run */
const viaNoble = (engine, run) => ({ name: 'noble', run, ...target(engine === 'js', 0.9, 1.2) });

/** @param {string} name @param {object} costs @returns {import('../measure.js').Peer} */
const viaHashWasm = (name, costs) => ({
  name: 'hash-wasm',
  isAsync: true,
  ...(name === 'scrypt' ? { floor: 1, goal: 1.6 } : { floor: 1.2, goal: 2 }),
  run: () => hashWasm[name]({ password, salt, hashLength: 32, outputType: 'binary', ...costs }),
});

/** @param {string} engine @returns {Generator<Race>} */
function* scryptRaces(engine) {
  const isNative = engine === 'native';
  // libsodium chooses these costs for the limits that it is given here.
  const costs = { N: 2 ** 14, r: 8, p: 1 };
  const name = 'crypto_pwhash_scryptsalsa208sha256';
  const settings = [longSalt, 2 ** 19, 16 * MiB];
  yield race('scrypt, N = 2^14, r = 8', () => scrypt(password, longSalt, costs), [
    viaNoble(engine, () => nobleScrypt(password, longSalt, costs)),
    isNative && { name: 'node:crypto', run: () => scryptSync(password, longSalt, 32, costs) },
    isNative && {
      name: 'sodium-native',
      floor: 1.1,
      goal: 1.5,
      run: () => viaSodiumNative(name, ...settings),
    },
    engine === 'wasm' && {
      name: 'libsodium.js',
      run: () => sodium[name](32, password, ...settings),
    },
  ]);

  if (engine === 'wasm') {
    yield race('scrypt with 64 MiB', () => scrypt(password, salt, { N: 2 ** 16, r: 8, p: 1 }), [
      viaHashWasm('scrypt', { costFactor: 2 ** 16, blockSize: 8, parallelism: 1 }),
    ]);
  }
  if (isNative) {
    const wide = { ...costs, p: 4 };
    /** @type {(...args: any[]) => Promise<unknown>} */
    const peer = promisify(nodeScrypt);
    yield race('scryptAsync, N = 2^14, r = 8, p = 4', () => scryptAsync(password, salt, wide), [
      { name: 'node:crypto', isAsync: true, run: () => peer(password, salt, 32, wide) },
    ]);
  }
}

/** @param {string} engine @returns {Generator<Race>} */
function* argon2Races(engine) {
  const isNative = engine === 'native';
  const [t, m] = [2, (engine === 'js' ? 8 : 64) * KiB];
  const name = `with ${m / KiB} MiB, t = 2`;
  const run = () => argon2id(password, salt, { t, m });
  const settings = [salt, t, m * KiB, sodium.crypto_pwhash_ALG_ARGON2ID13];
  yield race(`argon2id ${name}`, run, [
    engine === 'js' && viaNoble(engine, () => nobleArgon2id(password, salt, { t, m })),
    isNative && {
      name: 'sodium-native',
      floor: 1.5,
      goal: 2.5,
      run: () => viaSodiumNative('crypto_pwhash', ...settings),
    },
    engine === 'wasm' && viaHashWasm('argon2id', { iterations: t, memorySize: m, parallelism: 1 }),
    engine === 'wasm' && {
      name: 'libsodium.js',
      run: () => sodium.crypto_pwhash(32, password, ...settings),
    },
  ]);

  if (isNative) {
    const options = {
      salt: Buffer.from(salt),
      raw: true,
      timeCost: 3,
      memoryCost: m,
      parallelism: 4,
    };
    const peer = () => npmArgon2.hash(Buffer.from(password), options);
    yield race(
      'argon2idAsync with 64 MiB, t = 3, p = 4',
      () => argon2idAsync(password, salt, { t: 3, m, p: 4 }),
      [{ name: 'argon2', isAsync: true, floor: 2, goal: 3, run: peer }],
    );
  } else {
    yield race(`argon2idAsync ${name}`, () => argon2idAsync(password, salt, { t, m }), [
      { name: 'our synchronous call', run },
    ]);
  }
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  const isNative = engine === 'native';

  for (const size of [32, KiB]) {
    const name = `hkdf-sha256, ${sizeName(size)} out`;
    yield race(name, () => hkdf(sha256, password, salt, longSalt, size), [
      viaNoble(engine, () => nobleHkdf(nobleSha256, password, salt, longSalt, size)),
      isNative && {
        name: 'node:crypto',
        run: () => new Uint8Array(hkdfSync('sha256', password, salt, longSalt, size)),
        ...target(size === KiB, 1, 3),
      },
    ]);
  }

  const c = 20_000;
  yield race('pbkdf2-sha256, c = 20,000', () => pbkdf2(sha256, password, salt, { c }), [
    viaNoble(engine, () => noblePbkdf2(nobleSha256, password, salt, { c })),
    isNative && { name: 'node:crypto', run: () => pbkdf2Sync(password, salt, c, 32, 'sha256') },
  ]);

  yield* scryptRaces(engine);
  yield* argon2Races(engine);
}
