// Key derivation. The js engine's password KDFs are @noble/hashes' own, so they have no rows.

import { hkdfSync, pbkdf2Sync, scryptSync } from 'node:crypto';
import { argon2id as nobleArgon2id } from '@noble/hashes/argon2.js';
import { hkdf as nobleHkdf } from '@noble/hashes/hkdf.js';
import { pbkdf2 as noblePbkdf2 } from '@noble/hashes/pbkdf2.js';
import { scrypt as nobleScrypt } from '@noble/hashes/scrypt.js';
import { sha256 as nobleSha256 } from '@noble/hashes/sha2.js';
import { sha256 } from 'fleetcipher/hash';
import { argon2id, hkdf, pbkdf2, scrypt } from 'fleetcipher/kdf';
import { load } from '../peers/index.js';
import { KiB, MiB, random } from '../workload.js';

const { default: sodiumNative } = await load('sodium-native');
const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;

const password = random(16);

/**
 * A row reports the time of one derivation, so its `bytes` are those of the key.
 *
 * @param {string} name @param {() => unknown} run
 * @param {Record<string, (() => unknown) | false>} peers
 * @returns {import('../measure.js').Race}
 */
const race = (name, run, peers) => ({
  name,
  bytes: 32,
  run,
  peers: Object.entries(peers).flatMap(([name, run]) => (run ? [{ name, run }] : [])),
});

/** @param {string} name one of sodium-native's password hashes @param {...unknown} rest */
function viaSodiumNative(name, ...rest) {
  const key = Buffer.alloc(32);
  sodiumNative[name](key, password, ...rest);
  return key;
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine, isCapped }) {
  if (isCapped) return;
  const isNative = engine === 'native';
  const [salt, longSalt] = [random(16), random(32)];

  yield race('hkdf-sha256, 32 B', () => hkdf(sha256, password, salt, longSalt, 32), {
    noble: () => nobleHkdf(nobleSha256, password, salt, longSalt, 32),
    'node:crypto':
      isNative && (() => new Uint8Array(hkdfSync('sha256', password, salt, longSalt, 32))),
  });
  if (engine === 'js') return;

  const c = 20_000;
  yield race('pbkdf2-sha256, c = 20,000', () => pbkdf2(sha256, password, salt, { c }), {
    noble: () => noblePbkdf2(nobleSha256, password, salt, { c }),
    'node:crypto': isNative && (() => pbkdf2Sync(password, salt, c, 32, 'sha256')),
  });

  // libsodium chooses these costs for the limits that it is given here.
  const costs = { N: 2 ** 14, r: 8, p: 1 };
  const sodiumScrypt = 'crypto_pwhash_scryptsalsa208sha256';
  const limits = [2 ** 19, 16 * MiB];
  yield race('scrypt, N = 2^14, r = 8', () => scrypt(password, longSalt, costs), {
    noble: () => nobleScrypt(password, longSalt, costs),
    'node:crypto': isNative && (() => scryptSync(password, longSalt, 32, costs)),
    'sodium-native': isNative && (() => viaSodiumNative(sodiumScrypt, longSalt, ...limits)),
    'libsodium.js': !isNative && (() => sodium[sodiumScrypt](32, password, longSalt, ...limits)),
  });

  const [t, m] = [2, 19 * KiB];
  const settings = [salt, t, m * KiB, sodium.crypto_pwhash_ALG_ARGON2ID13];
  yield race('argon2id with 19 MiB, t = 2', () => argon2id(password, salt, { t, m }), {
    noble: () => nobleArgon2id(password, salt, { t, m }),
    'sodium-native': isNative && (() => viaSodiumNative('crypto_pwhash', ...settings)),
    'libsodium.js': !isNative && (() => sodium.crypto_pwhash(32, password, ...settings)),
  });
}
