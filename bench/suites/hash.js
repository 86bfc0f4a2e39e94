// SHA-1, SHA-2, BLAKE2b and HMAC.

import { createHash, createHmac, subtle } from 'node:crypto';
import { promisify } from 'node:util';
import { blake2b as nobleBlake2b } from '@noble/hashes/blake2.js';
import { hmac as nobleHmac } from '@noble/hashes/hmac.js';
import { sha1 as nobleSha1 } from '@noble/hashes/legacy.js';
import { sha256 as nobleSha256, sha512 as nobleSha512 } from '@noble/hashes/sha2.js';
import { blake2b, hashAsync, hmac, sha1, sha256, sha512 } from 'fleetcipher/hash';
import { load } from '../peers/index.js';
import { alternating, MiB, random, SIZES, sizeName } from '../workload.js';

const { default: cryptoAsync } = await load('@ronomon/crypto-async');
const cryptoAsyncHash = promisify(cryptoAsync.hash);

const HASHES = [
  { name: 'sha256', ours: sha256, noble: nobleSha256, sizes: SIZES },
  { name: 'sha512', ours: sha512, noble: nobleSha512, sizes: [64, MiB] },
  { name: 'sha1', ours: sha1, noble: nobleSha1, sizes: [64, MiB] },
  { name: 'blake2b512', ours: blake2b, noble: nobleBlake2b, sizes: [64, MiB] },
];

/** Against node:crypto. An HMAC has those of its hash. @type {Record<string, Record<number, object>>} */
const TARGETS = {
  sha256: { 64: { floor: 3, goal: 5 }, [MiB]: { floor: 0.95, goal: 1 } },
  sha512: { [MiB]: { floor: 0.95, goal: 1.1 } },
};

const key = random(32);

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine, isCapped }) {
  // RustCrypto's hashes choose their instructions themselves.
  if (isCapped) return;
  const isNative = engine === 'native';

  for (const { name, ours, noble, sizes } of HASHES) {
    for (const size of sizes) {
      const data = alternating(() => random(size));
      const target = TARGETS[name]?.[size];
      /**
       * @param {string} row
       * @param {Record<'run' | 'node' | 'noble', import('../measure.js').Work>} work
       */
      const race = (row, work) => ({
        name: `${row}, ${sizeName(size)}`,
        bytes: size,
        run: work.run,
        peers: [
          ...(isNative ? [{ name: 'node:crypto', run: work.node, ...target }] : []),
          { name: 'noble', run: work.noble },
        ],
      });
      yield race(name, {
        run: (turn) => ours(data(turn)),
        node: (turn) => createHash(name).update(data(turn)).digest(),
        noble: (turn) => noble(data(turn)),
      });
      if (name !== 'sha256') continue;
      yield race(`hmac-${name}`, {
        run: (turn) => hmac(ours, key, data(turn)),
        node: (turn) => createHmac(name, key).update(data(turn)).digest(),
        noble: (turn) => nobleHmac(noble, key, data(turn)),
      });
    }
  }

  // One call at a time, so these are latencies.
  for (const size of isNative ? SIZES : []) {
    const data = random(size);
    const webCrypto = async () => new Uint8Array(await subtle.digest('SHA-256', data));
    yield {
      name: `sha256 async, ${sizeName(size)}`,
      bytes: size,
      run: () => hashAsync(sha256, data),
      isAsync: true,
      peers: [
        { name: 'WebCrypto', run: webCrypto, isAsync: true },
        { name: 'crypto-async', run: () => cryptoAsyncHash('sha256', data), isAsync: true },
      ],
    };
  }
}
