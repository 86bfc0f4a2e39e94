import assert from 'node:assert/strict';
import { test } from 'node:test';
import { promisify } from 'node:util';
import adapter from 'fleetcipher/compat/node-crypto';
import { hex, range } from '../../support/bytes.js';

/** Makes the host's generator give these bytes, in hex, one call after another. */
function dealing(t, ...draws) {
  return t.mock.method(crypto, 'getRandomValues', (array) => array.set(hex(draws.shift()))).mock;
}

test('randomInt draws again in the last, incomplete run of its range', (t) => {
  // 2^48 = 1 (mod 3), so only the greatest draw would favour a result.
  const generator = dealing(t, 'ffffffffffff', 'fffffffffffe', 'ffffffffffff');
  assert.equal(adapter.randomInt(10, 13), 12);
  assert.equal(generator.callCount(), 2);
  assert.equal(adapter.randomInt(256), 255);
});

test('randomInt gives every value of its range, and no other', async () => {
  const seen = new Set(range(0, 300).map(() => adapter.randomInt(-2, 2)));
  assert.deepEqual(seen, new Set([-2, -1, 0, 1]));
  assert.equal(await promisify(adapter.randomInt)(1), 0);
  assert.equal(await promisify(adapter.randomInt)(7, 8), 7);
});

test('randomUUID sets the version and the variant, and draws anew for each call', (t) => {
  dealing(t, 'ff'.repeat(16), '000102030405060708090a0b0c0d0e0f');
  assert.equal(adapter.randomUUID(), 'ffffffff-ffff-4fff-bfff-ffffffffffff');
  assert.equal(adapter.randomUUID({}), '00010203-0405-4607-8809-0a0b0c0d0e0f');
});

test('randomFill and randomFillSync fill just what they are asked to, at the call', async (t) => {
  t.mock.method(crypto, 'getRandomValues', (array) => array.fill(0xff));
  const CASES = [
    [() => new Uint8Array(200_000), [], 0, 200_000],
    [() => new Uint8Array(new SharedArrayBuffer(40), 8, 20), [3], 11, 28],
    [() => new Float64Array(5), [1, 2], 8, 24],
    [() => new Uint16Array(5), [4], 8, 10],
    [() => new DataView(new ArrayBuffer(9), 2), [1, 3], 3, 6],
    [() => new ArrayBuffer(9), [9], 9, 9],
  ];
  for (const [make, args, start, end] of CASES) {
    for (const fill of [adapter.randomFillSync, promisify(adapter.randomFill)]) {
      const target = make();
      const result = fill(target, ...args);
      const bytes = Buffer.from(target.buffer ?? target);
      assert.ok(bytes.equals(Buffer.alloc(bytes.length).fill(0xff, start, end)), `${make}`);
      assert.equal(await result, target);
    }
  }
  assert.throws(() => adapter.randomFill(new Uint8Array(4), 0, 4), /"callback"/);
});

test("getRandomValues, webcrypto and subtle are the host's", () => {
  const { getRandomValues, webcrypto, subtle } = adapter;
  assert.ok(getRandomValues(new Uint32Array(8)).some(Boolean));
  assert.throws(() => getRandomValues(new Float32Array(1)), { name: 'TypeMismatchError' });
  assert.equal(webcrypto, crypto);
  assert.equal(subtle, crypto.subtle);
});
