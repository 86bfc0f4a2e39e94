// The buffers of background jobs belong to the addon, so this searches the process's own memory.

import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { engine } from 'fleetcipher';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { hashAsync, sha256 } from 'fleetcipher/hash';
import { filled } from '../../support/bytes.js';

const skip =
  (process.platform !== 'linux' && 'needs /proc') ||
  (engine().name !== 'native' && 'needs the addon');

const [KEY, NONCE, PLAINTEXT] = [0xc7, 0xc8, 0xc9];
const window = Buffer.alloc(2 ** 20);

const isRun = (at, length, value) =>
  at >= 0 &&
  window[at + length - 1] === value &&
  window.subarray(at, at + length).every((byte) => byte === value);

/** Registers spill to the native stacks, so this looks for what only a buffer would hold. */
function search() {
  const found = new Set();
  const memory = openSync('/proc/self/mem');
  const maps = readFileSync('/proc/self/maps', 'utf8');
  for (const [, start, end] of maps.matchAll(/^(\w+)-(\w+) rw-p \w+ 00:00/gm)) {
    for (let at = BigInt(`0x${start}`); at < BigInt(`0x${end}`); at += BigInt(window.length)) {
      const length = Math.min(window.length, Number(BigInt(`0x${end}`) - at));
      try {
        readSync(memory, window.fill(0), 0, length, at);
      } catch (error) {
        // The range was unmapped after it was listed.
        if (error.code !== 'EIO') throw error;
      }
      for (let i = 0; i < length; i += 2048) if (isRun(i, 2048, PLAINTEXT)) found.add('plaintext');
      for (let i = window.indexOf(NONCE); i >= 0; i = window.indexOf(NONCE, i + 1)) {
        if (isRun(i, 24, NONCE) && isRun(i - 64, 32, KEY) && isRun(i - 32, 32, 0))
          found.add('a frame');
      }
    }
  }
  closeSync(memory);
  return [...found].sort();
}

/** Runs `work`, and wipes the caller's side of it. */
async function withSecrets(length, work) {
  const [key, nonce, data] = [filled(32, KEY), filled(24, NONCE), filled(length, PLAINTEXT)];
  await work(() => xchacha20poly1305(key, nonce), data);
  key.fill(0);
  data.fill(0);
}

test('jobs leave no plaintext and no key, whether they succeed, fail or are aborted', {
  skip,
}, async () => {
  for (const length of [100_000, 2_500_000]) {
    await withSecrets(length, async (cipher, data) => {
      const sealed = await cipher().encryptAsync(data);
      (await cipher().decryptAsync(sealed)).fill(0);
      await hashAsync(sha256, data);
      sealed[0] ^= 1;
      await assert.rejects(cipher().decryptAsync(sealed), { code: 'ERR_AUTHENTICATION' });

      // More than there are threads, so that some are aborted before they start.
      const controller = new AbortController();
      const calls = Array.from({ length: 8 }, () =>
        cipher().encryptAsync(data, undefined, { signal: controller.signal }),
      );
      controller.abort();
      for (const { status } of await Promise.allSettled(calls)) assert.equal(status, 'rejected');
    });
  }
  // An aborted job runs to its end on its own, and is wiped then.
  let found = search();
  for (let tries = 0; found.length > 0 && tries < 10; tries++) {
    await setTimeout(100);
    found = search();
  }
  assert.deepEqual(found, []);
});

test('control: a job that is loaded and not yet wiped is found', { skip }, async () => {
  const calls = [];
  await withSecrets(100_000, (cipher, data) => {
    for (let i = 0; i < 16; i++) calls.push(cipher().encryptAsync(data));
  });
  assert.deepEqual(search(), ['a frame', 'plaintext']);
  await Promise.all(calls);
});
