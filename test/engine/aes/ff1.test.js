import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BinaryFF1, FF1, FF1String } from 'fleetcipher/ff1';
import { assertBytes, filled, range, seeded } from '../../support/bytes.js';
import { noble, WRONG_SIZE, WRONG_TYPE } from './reference.js';

const random = seeded('ff1');
const key = random.bytes(32);

describe('FF1', () => {
  test('agrees with noble over radixes, lengths and tweaks', () => {
    for (const radix of [2, 3, 10, 16, 36, 255, 256, 257, 65_535]) {
      for (const length of [7, 8, 9, 15, 16, 17, 31, 32, 33, 57, 58, 107, 300]) {
        const rest = [random.bytes(16 + 8 * (length % 3)), random.bytes(random.below(40))];
        const cipher = FF1(radix, ...rest);
        const drawn = range(0, length).map(() => random.below(radix));
        for (const digits of [drawn, Array(length).fill(length % 2 ? 0 : radix - 1)]) {
          const expected = noble.FF1(radix, ...rest).encrypt(digits);
          assert.deepEqual(cipher.encrypt(Object.freeze(digits)), expected);
          assert.deepEqual(cipher.decrypt(expected), digits);
        }
      }
    }
  });

  test('permutes the smallest domain, and takes the largest radix', () => {
    const { encrypt } = FF1(10, key);
    const images = range(0, 100).map((n) => encrypt([Math.floor(n / 10), n % 10]).join(''));
    assert.equal(new Set(images).size, 100);
    const widest = FF1(65_536, key, null);
    assert.deepEqual(widest.decrypt(widest.encrypt([65_535, 0, 1])), [65_535, 0, 1]);
  });

  test('bad arguments', () => {
    for (const radix of [1, 2.5, 65_537]) assert.throws(() => FF1(radix, key), WRONG_SIZE);
    assert.throws(() => FF1('10', key), WRONG_TYPE);
    assert.throws(() => FF1(10, filled(17, 1)), WRONG_SIZE);
    assert.throws(() => FF1(10, key, 'tweak'), WRONG_TYPE);
    for (const digits of [[], [1], [1, 10], [1, -1], [1, 0.5], [1, Number.NaN]]) {
      assert.throws(() => FF1(10, key).encrypt(digits), WRONG_SIZE);
    }
    for (const digits of ['12', filled(2, 1), [1, '1'], Array(2)]) {
      assert.throws(() => FF1(10, key).decrypt(digits), WRONG_TYPE);
    }
    assert.throws(() => FF1(9, key).encrypt([1, 2]), WRONG_SIZE);
    assert.throws(() => FF1(65_535, key).encrypt([1]), WRONG_SIZE);
  });
});

test('BinaryFF1 agrees with noble', () => {
  for (const length of [...range(1, 40), 200]) {
    const [data, tweak] = [random.bytes(length), random.bytes(length % 20)];
    const expected = noble.BinaryFF1(key, tweak).encrypt(data);
    assertBytes(BinaryFF1(key, tweak).encrypt(data), expected);
    assertBytes(BinaryFF1(key, tweak).decrypt(expected), data);
  }
  assert.throws(() => BinaryFF1(key).encrypt(filled(0, 0)), WRONG_SIZE);
});

test('BinaryFF1 takes an array of bytes, as noble does', () => {
  const { encrypt, decrypt } = BinaryFF1(new Uint8Array(32));
  assert.deepEqual(encrypt([0, 0, 0, 0]), Uint8Array.of(123, 249, 4, 27));
  assert.deepEqual(decrypt([123, 249, 4, 27]), new Uint8Array(4));
  for (const data of [[], [256], [-1], [0.5]]) assert.throws(() => encrypt(data), WRONG_SIZE);
  for (const data of [['1'], Array(2), new Uint16Array(2), '12']) {
    assert.throws(() => encrypt(data), WRONG_TYPE);
  }
});

describe('FF1String', () => {
  test('is FF1 on code points', () => {
    const symbols = [...'aé😀🔑𝄞'];
    const digits = [0, 2, 4, 3, 1, 2];
    const spell = (numbers) => numbers.map((digit) => symbols[digit]).join('');
    const cipher = FF1String(symbols.join(''), key);
    const expected = spell(noble.FF1(5, key).encrypt(digits));
    assert.equal(cipher.encrypt(spell(digits)), expected);
    assert.equal(cipher.decrypt(expected), spell(digits));
  });

  test('bad alphabets and texts, with no plaintext in the message', () => {
    for (const alphabet of ['', 'a', '😀', 'aba', '\udc00a\ud800']) {
      assert.throws(() => FF1String(alphabet, key), WRONG_SIZE);
    }
    assert.throws(() => FF1String(['a', 'b'], key), WRONG_TYPE);
    const { encrypt } = FF1String('0123456789', key);
    assert.throws(() => encrypt('77#7'), { ...WRONG_SIZE, message: /^[^#7]*position 2$/ });
    assert.throws(() => encrypt(1234), WRONG_TYPE);
  });
});
