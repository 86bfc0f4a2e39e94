import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import { test } from 'node:test';
import { engine, generateKey, sealAsync } from 'fleetcipher';
import { xaes256gcm } from 'fleetcipher/aes';
import { scryptAsync } from 'fleetcipher/kdf';
import { allocShared } from 'fleetcipher/utils';
import { passesDuring } from '../../support/async/passes.js';

const key = generateKey();
const isNative = engine().name === 'native';

/** The clock stands still, so that only the count of slices ends a turn. */
async function passesWithoutClock(t, calls) {
  const frozen = Date.now();
  t.mock.method(Date, 'now', () => frozen);
  return passesDuring(calls);
}

test('async: small calls share passes of the event loop, and do not take just one', async (t) => {
  // A mode of this length is done in turns on every engine.
  const [nonce, data] = [new Uint8Array(24), new Uint8Array(4096)];
  const call = () => xaes256gcm(key, nonce).encryptAsync(data);
  const passes = await passesWithoutClock(t, () => Promise.all(Array.from({ length: 300 }, call)));
  assert.ok(passes >= 2 && passes <= 30, `${passes} passes`);
});

test('async: jobs that keep ending do not hold the event loop', { skip: !isNative }, async (t) => {
  const data = new Uint8Array(2 ** 16);
  let [sincePass, most] = [0, 0];
  let ticker = setImmediate(function tick() {
    sincePass = 0;
    ticker = setImmediate(tick);
  });
  async function keepBusy() {
    for (let i = 0; i < 50; i++) {
      await sealAsync(key, data);
      most = Math.max(most, ++sincePass);
    }
  }
  await passesWithoutClock(t, () => Promise.all(Array.from({ length: 32 }, keepBusy)));
  clearImmediate(ticker);
  assert.ok(most <= 300, `${most} calls ended in one pass`);
});

test('async: a short call does not wait for a long one', async () => {
  const ended = [];
  const lengths = [isNative ? 2 ** 26 : 2 ** 23, 100_000];
  const calls = lengths.map((length, i) =>
    sealAsync(key, allocShared(length)).then(() => ended.push(i)),
  );
  await Promise.all(calls);
  assert.deepEqual(ended, [1, 0]);
});

test("async: onProgress runs in its own call's asynchronous context", async () => {
  const storage = new AsyncLocalStorage();
  const login = (name) =>
    storage.run(name, async () => {
      const seen = new Set();
      const onProgress = () => seen.add(storage.getStore());
      await scryptAsync('password', 'salt', { N: 2 ** 13, r: 8, p: 1, onProgress });
      return [...seen];
    });
  const other = storage.run('upload', () => sealAsync(key, new Uint8Array(2 ** 23)));
  assert.deepEqual(await Promise.all(['a', 'b', 'c'].map(login)), [['a'], ['b'], ['c']]);
  await other;
  storage.disable();
});
