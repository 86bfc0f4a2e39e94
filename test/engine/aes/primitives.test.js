// CMAC, GHASH, POLYVAL, the generators and the unsafe helpers, against noble.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ghash, polyval } from 'fleetcipher/_polyval';
import { cmac, rngAesCtrDrbg128, rngAesCtrDrbg256, unsafe } from 'fleetcipher/aes';
import { assertBytes, filled, range, seeded, withBitFlipped } from '../../support/bytes.js';
import { noble, WRONG_SIZE, WRONG_TYPE } from './reference.js';

const random = seeded('primitives');
const pool = random.bytes(200_000);

for (const [name, mac] of Object.entries({ cmac, ghash, polyval })) {
  const keyFor = (turn) => random.bytes(name === 'cmac' ? 16 + 8 * (turn % 3) : 16);

  describe(name, () => {
    test('every short length, and long ones', () => {
      for (const length of [...range(0, 600), 2049, 65_536, 66_497, 131_072, 199_990]) {
        const [key, data] = [keyFor(length), pool.subarray(length % 4, (length % 4) + length)];
        assertBytes(mac(data, key), noble[name](data, key), `${length} bytes`);
      }
    });

    test('in pieces', () => {
      const key = keyFor(0);
      for (const first of range(0, 50)) {
        for (const second of [0, 1, 15, 16, 17, 32, 300]) {
          const digest = (create) =>
            create(key)
              .update(pool.subarray(0, first))
              .update(pool.subarray(7, 7 + second))
              .digest();
          assertBytes(digest(mac.create), digest(noble[name].create), `${first} and ${second}`);
        }
      }
    });

    test('bad arguments, and use after the end', () => {
      const key = keyFor(0);
      assert.throws(() => mac('text', key), WRONG_TYPE);
      assert.throws(() => mac(pool, filled(17, 1)), WRONG_SIZE);
      assert.throws(() => mac.create(filled(17, 1)), WRONG_SIZE);
      const [finished, destroyed] = [mac.create(key), mac.create(key)];
      assert.throws(() => finished.update('text'), WRONG_TYPE);
      assert.throws(() => finished.digestInto(filled(15, 0)), WRONG_SIZE);
      finished.digest();
      destroyed.destroy();
      assert.throws(() => finished.update(key), { code: 'ERR_DESTROYED' });
      assert.throws(() => destroyed.digest(), { code: 'ERR_DESTROYED' });
    });

    if (name === 'cmac') return;
    test('operands with every bit set, where the most carries meet, and with one', () => {
      const ones = filled(16, 0xff);
      const keys = range(0, 128).flatMap((bit) =>
        [ones, filled(16, 0)].map((k) => withBitFlipped(k, bit)),
      );
      for (const key of [ones, ...keys]) {
        for (const data of [ones, filled(272, 0xff)])
          assertBytes(mac(data, key), noble[name](data, key));
      }
    });
  });
}

for (const [name, make] of Object.entries({ rngAesCtrDrbg128, rngAesCtrDrbg256 })) {
  const seedLength = name.endsWith('128') ? 32 : 48;

  test(`${name} follows noble through any calls`, () => {
    const extra = () => (random.below(2) ? random.bytes(random.below(seedLength + 1)) : undefined);
    const seeds = [random.bytes(seedLength), random.bytes(9)];
    const pair = [make(...seeds), noble[name](...seeds)];
    for (const length of [...range(0, 100), 4097, 65_536, 1]) {
      const info = extra();
      assertBytes(...pair.map((generator) => generator.randomBytes(length, info)));
      if (length % 7) continue;
      const reseed = [random.bytes(seedLength), extra()];
      for (const generator of pair) generator.addEntropy(...reseed);
    }
  });

  test(`${name} refuses bad arguments without changing its state`, () => {
    const seed = random.bytes(seedLength);
    const tooLong = filled(seedLength + 1, 1);
    assert.throws(() => make(), WRONG_TYPE);
    assert.throws(() => make(tooLong), WRONG_SIZE);
    assert.throws(() => make(seed, tooLong), WRONG_SIZE);
    const generator = make(seed);
    assert.throws(() => generator.randomBytes(65_537, seed), {
      code: 'ERR_LIMIT',
      name: 'RangeError',
    });
    assert.throws(() => generator.randomBytes(1, tooLong), WRONG_SIZE);
    assert.throws(() => generator.addEntropy(seed, tooLong), WRONG_SIZE);
    assertBytes(generator.randomBytes(16), make(seed).randomBytes(16));
    generator.clean();
    assert.throws(() => generator.randomBytes(1), { code: 'ERR_DESTROYED' });
  });
}

describe('unsafe', () => {
  /** Everything that the helpers return or change. */
  function observe(helpers, key, block) {
    const [xk, dk] = [helpers.expandKeyLE(key), helpers.expandKeyDecLE(key)];
    const seen = [xk, dk, helpers.encrypt(xk, 1, -2, 2 ** 31, 4), helpers.decrypt(dk, 1, -2, 3, 4)];
    const [forward, backward] = [block.slice(), block.slice()];
    seen.push(
      helpers.encryptBlock(xk, forward),
      forward,
      helpers.decryptBlock(dk, backward),
      backward,
    );
    for (const length of [0, 5, 16, 47, 300]) {
      const data = pool.slice(0, length);
      const [whole, last, first] = range(0, 3).map(() => block.slice());
      seen.push(helpers.ctrCounter(xk, whole, data), whole);
      seen.push(helpers.ctr32(xk, false, last, data), last);
      seen.push(helpers.ctr32(xk, true, first, data, new Uint8Array(length)), first);
    }
    return seen;
  }

  test('the helpers return and change what noble does', () => {
    for (const key of [16, 24, 32].map(random.bytes)) {
      for (const block of [random.bytes(16), filled(16, 0xff)]) {
        assert.deepEqual(observe(unsafe, key, block), observe(noble.unsafe, key, block));
      }
    }
  });

  test('bad arguments', () => {
    const block = filled(16, 1);
    assert.throws(() => unsafe.expandKeyLE(filled(17, 1)), WRONG_SIZE);
    assert.throws(() => unsafe.encryptBlock(block, block), WRONG_TYPE);
    assert.throws(() => unsafe.decryptBlock(new Uint32Array(40), block), WRONG_SIZE);
    assert.throws(() => unsafe.encryptBlock(unsafe.expandKeyLE(block), filled(15, 1)), WRONG_SIZE);
  });
});
