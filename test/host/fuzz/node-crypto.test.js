// The adapter against node:crypto, on any calls in any order.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import fc from 'fast-check';
import adapter from 'fleetcipher/compat/node-crypto';
import { seeded } from '../../support/bytes.js';
import { BUILDS } from '../../support/node-crypto/builds.js';
import { choices } from '../../support/node-crypto/choices.js';
import {
  anyOrder,
  roundTrip,
  sharedCiphers,
  wrongArguments,
} from '../../support/node-crypto/cipher-calls.js';
import { deriving, hashing } from '../../support/node-crypto/other-calls.js';
import { Twins } from '../../support/node-crypto/twins.js';
import { testProperties } from './property.js';

// Only the first, which is for Node, can be told to use the addon.
const builds = Object.fromEntries(
  process.env.FLEETCIPHER_ENGINE === 'native' ? BUILDS.slice(0, 1) : BUILDS,
);
const build = fc.constantFrom(...Object.keys(builds));
/** Seeds that are close give unrelated calls, so there is nothing to shrink. */
const seed = fc.noShrink(fc.noBias(fc.nat()));
const among = (...lists) => fc.tuple(...lists.map((list) => fc.constantFrom(...list)));
const hashes = adapter.getHashes().filter((name) => crypto.getHashes().includes(name));
const sequence = fc.oneof(
  among([roundTrip, anyOrder, anyOrder, wrongArguments], sharedCiphers(adapter)),
  among([hashing, hashing, deriving], hashes),
);

const [key, iv] = [32, 16].map(seeded('adapter').bytes);
const OBJECTS = {
  gcm: ['createCipheriv', 'aes-256-gcm', key, iv.subarray(4)],
  poly: ['createCipheriv', 'chacha20-poly1305', key, iv.subarray(4)],
  cbc: ['createCipheriv', 'aes-256-cbc', key, iv],
  cfb: ['createDecipheriv', 'aes-256-cfb', key, iv],
  hash: ['createHash', 'sha256'],
  hmac: ['createHmac', 'sha512', key],
};
const turn = fc.record({
  place: fc.nat(2),
  kind: fc.constantFrom(...Object.keys(OBJECTS)),
  action: fc.constantFrom('update', 'update', 'update', 'end', 'destroy'),
  length: fc.oneof(fc.nat(40), fc.constantFrom(1024, 2048, 2049, 9000)),
});

/** Three objects at a time take turns, since they share spare buffers and an engine's frame. */
function takeTurns(ours, choose, turns) {
  const places = [];
  function end({ twins, isHash }) {
    twins.call(isHash ? 'digest' : 'final', 'hex');
    if (twins.theirs.getAuthTag) twins.call('getAuthTag');
  }
  for (const { place, kind, action, length } of turns) {
    places[place] ??= {
      twins: new Twins(ours, new Map()).create(...OBJECTS[kind]),
      isHash: kind === 'hash' || kind === 'hmac',
    };
    const { twins } = places[place];
    if (action === 'update') {
      const [data, encoding] = choose.spelled(choose.bytes(length));
      twins.call('update', data, encoding, 'hex');
      if (typeof data !== 'string') new Uint8Array(data.buffer, data.byteOffset, length).fill(1);
      continue;
    }
    // Only the build for Node has streams.
    if (action === 'destroy' && twins.ours.destroy) twins.ours.destroy();
    else end(places[place]);
    assert.throws(() => twins.ours.update('more'), /unsupported state|Digest already called/);
    places[place] = undefined;
  }
  for (const object of places) if (object) end(object);
}

testProperties({
  'any calls and mistakes give the bytes, types and errors of node:crypto': {
    runs: 300,
    property: (altered) =>
      fc.property(build, sequence, seed, (buildName, [calls, name], seed) => {
        calls(new Twins(altered(builds[buildName]), new Map()), name, choices(seeded(seed)));
      }),
    subject: (ours) => ours,
    // Pads, whatever it is told.
    control: (ours) => ({
      ...ours,
      createCipheriv(...args) {
        const cipher = ours.createCipheriv(...args);
        return Object.assign(cipher, { setAutoPadding: () => cipher });
      },
    }),
  },

  'objects that take turns, end or are destroyed do not disturb each other': {
    runs: 120,
    property: (altered) =>
      fc.property(
        build,
        seed,
        fc.array(turn, { maxLength: 16, size: 'max' }),
        (name, seed, turns) => takeTurns(altered(builds[name]), choices(seeded(seed)), turns),
      ),
    subject: (ours) => ours,
    // Reads the pieces of a hash only when it ends.
    control: (ours) => ({
      ...ours,
      createHash(name) {
        const hash = ours.createHash(name);
        const [update, digest] = [hash.update.bind(hash), hash.digest.bind(hash)];
        const waiting = [];
        function catchUp(encoding) {
          for (const args of waiting) update(...args);
          hash.update = update;
          return digest(encoding);
        }
        return Object.assign(hash, {
          update: (...args) => waiting.push(args) && hash,
          digest: catchUp,
          destroy: catchUp,
        });
      },
    }),
  },
});
