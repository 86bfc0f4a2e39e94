import assert from 'node:assert/strict';
import { test } from 'node:test';
import { generateKey, open, sealAsync } from 'fleetcipher';
import { scryptAsync } from 'fleetcipher/kdf';

test('a cipher call does not wait for the password hashes before it', async (t) => {
  const key = generateKey();
  const controller = new AbortController();
  t.after(() => controller.abort());
  const hours = { N: 2 ** 10, r: 8, p: 20_000, signal: controller.signal };
  let ended = 0;
  const hashes = Array.from({ length: 20 }, () =>
    scryptAsync('password', 'salt', hours).finally(() => ended++),
  );
  const settled = Promise.allSettled(hashes);
  for (const length of [100_000, 2_000_000]) {
    assert.equal(open(key, await sealAsync(key, new Uint8Array(length))).length, length);
  }
  assert.equal(ended, 0);
  controller.abort();
  await settled;
});
