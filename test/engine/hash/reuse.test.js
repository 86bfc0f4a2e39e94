// The js engine uses the state of a finished hash again.

import { createHash, createHmac } from 'node:crypto';
import { test } from 'node:test';
import { blake2b, hmac, sha256 } from 'fleetcipher/hash';
import { assertBytes, range, seeded } from '../../support/bytes.js';

const random = seeded('reuse');

for (const [name, hash] of Object.entries({ sha256, blake2b512: blake2b })) {
  test(`no two hashers share a state of ${name}, however those before them ended`, () => {
    const key = random.bytes(200);
    const before = [
      hash.create(),
      hmac.create(hash, key),
      blake2b.create({ key: key.slice(0, 9) }),
    ];
    for (const hasher of before) {
      hasher.update(random.bytes(70)).clone().digest();
      hasher.destroy();
    }
    const pairs = range(0, 8).map((i) =>
      i % 2 ? [hash.create(), createHash(name)] : [hmac.create(hash, key), createHmac(name, key)],
    );
    for (const hasher of before) hasher.destroy();
    for (const length of [5, 130]) {
      for (const pair of pairs) {
        const data = random.bytes(length);
        for (const hasher of pair) hasher.update(data);
        assertBytes(hash(data), createHash(name).update(data).digest());
      }
    }
    for (const [ours, theirs] of pairs) assertBytes(ours.digest(), theirs.digest());
  });
}
