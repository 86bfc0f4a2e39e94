import assert from 'node:assert/strict';
import { test } from 'node:test';
import { generateKey, sealAsync } from 'fleetcipher';
import { passesDuring } from '../../support/async/passes.js';

const key = generateKey();

test('async: small calls share passes of the event loop', async () => {
  const data = new Uint8Array(4096);
  // The clock stands still, so that the machine's speed has no say.
  const { now } = Date;
  const frozen = now();
  Date.now = () => frozen;
  const calls = () => Promise.all(Array.from({ length: 300 }, () => sealAsync(key, data)));
  const passes = await passesDuring(calls).finally(() => {
    Date.now = now;
  });
  assert.ok(passes <= 30, `${passes} passes`);
});
