// React Native's `AbortController` is npm's abort-controller: no `reason`, no `throwIfAborted`.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { generateKey, sealAsync } from 'fleetcipher';
import { cbc } from 'fleetcipher/aes';
import { hashAsync, sha256 } from 'fleetcipher/hash';
import { scryptAsync } from 'fleetcipher/kdf';
import { load } from '../../oracles/index.js';

const { AbortController } = (await load('abort-controller')).default;
const key = generateKey();
const long = new Uint8Array(2 ** 24);

const CALLS = {
  sealAsync: (signal) => sealAsync(key, long, null, { signal }),
  cbc: (signal) => cbc(key, new Uint8Array(16)).encryptAsync(long, null, { signal }),
  hashAsync: (signal) => hashAsync(sha256, long, { signal }),
  scryptAsync: (signal) => scryptAsync('password', 'salt', { N: 2 ** 14, r: 8, p: 1, signal }),
};

for (const [name, call] of Object.entries(CALLS)) {
  test(`${name} rejects with an AbortError when a signal has no reason`, async () => {
    const controller = new AbortController();
    const running = call(controller.signal);
    controller.abort();
    await assert.rejects(running, { name: 'AbortError' });
    await assert.rejects(call(controller.signal), { name: 'AbortError' });
  });
}
