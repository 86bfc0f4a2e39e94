// SHA-1, SHA-2, BLAKE2b and HMAC.

import { createHash, createHmac } from 'node:crypto';
import { blake2b as nobleBlake2b } from '@noble/hashes/blake2.js';
import { hmac as nobleHmac } from '@noble/hashes/hmac.js';
import { sha1 as nobleSha1 } from '@noble/hashes/legacy.js';
import { sha256 as nobleSha256, sha512 as nobleSha512 } from '@noble/hashes/sha2.js';
import { blake2b, hmac, sha1, sha256, sha512 } from 'fleetcipher/hash';
import { target } from '../report.js';
import { alternating, KiB, MiB, random, SIZES, sizeName } from '../workload.js';

const { Bun } = /** @type {any} */ (globalThis);

const HASHES = [
  { name: 'sha256', ours: sha256, noble: nobleSha256, sizes: SIZES },
  { name: 'sha512', ours: sha512, noble: nobleSha512, sizes: SIZES },
  { name: 'sha1', ours: sha1, noble: nobleSha1, sizes: [64, MiB] },
  { name: 'blake2b512', ours: blake2b, noble: nobleBlake2b, sizes: [64, MiB] },
];

/**
 * The floors against node:crypto.
 *
 * @param {string} host @param {string} row @param {number} size
 */
function againstNode(host, row, size) {
  return {
    ...target(host === 'node20' && size === 64 && row === 'sha256', 2.5, 5),
    ...target(host === 'node20' && size === 64 && row === 'hmac-sha256', 3, 5),
    ...target(size === KiB && row === 'sha512', 0.95, 1.1),
    ...target(size === MiB && /sha(256|512)/.test(row), 0.95, 1.1),
  };
}

const key = random(32);

/** @type {import('../worker.js').Suite} */
export default async function* ({ host, engine }) {
  const isNative = engine === 'native';

  for (const { name, ours, noble, sizes } of HASHES) {
    for (const size of sizes) {
      const data = alternating(() => random(size));
      const whenShort = target(size <= KiB, 0.9, 1.2);
      /**
       * @param {string} row
       * @param {Record<'run' | 'node' | 'bun' | 'noble', import('../measure.js').Work>} work
       */
      const race = (row, work) => ({
        name: `${row}, ${sizeName(size)}`,
        bytes: size,
        run: work.run,
        peers: [
          ...(isNative
            ? [
                {
                  name: 'node:crypto',
                  run: work.node,
                  ...againstNode(host, row, size),
                  onBun: whenShort,
                },
              ]
            : []),
          ...(isNative && Bun
            ? [{ name: 'Bun.CryptoHasher', run: work.bun, onBun: whenShort }]
            : []),
          { name: 'noble', run: work.noble, ...(engine === 'js' && whenShort) },
        ],
      });
      yield race(name, {
        run: (turn) => ours(data(turn)),
        node: (turn) => createHash(name).update(data(turn)).digest(),
        bun: (turn) => Bun.CryptoHasher.hash(name, data(turn)),
        noble: (turn) => noble(data(turn)),
      });
      if (name !== 'sha256') continue;
      yield race(`hmac-${name}`, {
        run: (turn) => hmac(ours, key, data(turn)),
        node: (turn) => createHmac(name, key).update(data(turn)).digest(),
        bun: (turn) => new Bun.CryptoHasher(name, key).update(data(turn)).digest(),
        noble: (turn) => nobleHmac(noble, key, data(turn)),
      });
    }
  }
}
