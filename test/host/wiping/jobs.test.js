// Threads of the pool work on copies that no test can name, so this searches the process's own memory.

import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { engine } from 'fleetcipher';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { hashAsync, sha256 } from 'fleetcipher/hash';
import { filled, withBitFlipped } from '../../support/bytes.js';

const skip =
  (process.platform !== 'linux' && 'needs /proc') ||
  (engine().name !== 'native' && 'needs the addon');

const [KEY, NONCE, PLAINTEXT] = [0xc7, 0xc8, 0xc9];
/** The last field of a job's request, and the start of ChaCha's state, which goes on with the key. */
const BEFORE_KEY = Buffer.from('\xff\xff\xff\xffexpand 32-byte k', 'latin1');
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
      for (let i = window.indexOf(KEY); i >= 0; i = window.indexOf(KEY, i + 1)) {
        if (isRun(i, 32, KEY) && BEFORE_KEY.equals(window.subarray(i - 20, i))) found.add('a job');
      }
    }
  }
  closeSync(memory);
  return [...found].sort();
}

/** Runs `work`, and wipes the caller's side of it. */
async function withSecrets(length, work) {
  const [key, nonce, data] = [filled(32, KEY), filled(12, NONCE), filled(length, PLAINTEXT)];
  await work(() => chacha20poly1305(key, nonce), data);
  key.fill(0);
  data.fill(0);
}

const REFUSAL = { code: 'ERR_AUTHENTICATION' };

// Each is searched after on its own, since the next call would reuse its scratch and wipe that.
const WORK = {
  'an encryption': (cipher, data) => cipher().encryptAsync(data),
  'an encryption into an output': (cipher, data) =>
    cipher().encryptAsync(data, new Uint8Array(data.length + 16)),
  'a decryption': async (cipher, data) =>
    (await cipher().decryptAsync(cipher().encrypt(data))).fill(0),
  'a decryption into an output': (cipher, data) =>
    cipher().decryptAsync(cipher().encrypt(data), data),
  'a forgery': (cipher, data) =>
    assert.rejects(cipher().decryptAsync(withBitFlipped(cipher().encrypt(data), 0)), REFUSAL),
  'a forgery into an output': (cipher, data) =>
    assert.rejects(cipher().decryptAsync(withBitFlipped(cipher().encrypt(data), 0), data), REFUSAL),
  'a hash': (_, data) => hashAsync(sha256, data),
  async 'an abort'(cipher, data) {
    // More than there are threads, so that some are aborted before they start.
    const controller = new AbortController();
    const calls = Array.from({ length: 8 }, () =>
      cipher().encryptAsync(data, undefined, { signal: controller.signal }),
    );
    controller.abort();
    for (const { status } of await Promise.allSettled(calls)) assert.equal(status, 'rejected');
  },
};

for (const [name, work] of Object.entries(WORK)) {
  test(`${name} leaves no plaintext and no key`, { skip }, async () => {
    for (const length of [100_000, 2_500_000]) await withSecrets(length, work);
    // An aborted job runs to its end on its own, and is wiped then.
    let found = search();
    for (let tries = 0; found.length > 0 && tries < 10; tries++) {
      await setTimeout(100);
      found = search();
    }
    assert.deepEqual(found, []);
  });
}

test('control: a job that is not yet wiped is found', { skip }, async () => {
  const calls = [];
  await withSecrets(100_000, (cipher, data) => {
    const sealed = cipher().encrypt(data);
    // Each result waits in a scratch buffer until this thread delivers it.
    for (let i = 0; i < 16; i++) calls.push(cipher().decryptAsync(sealed, data));
  });
  assert.deepEqual(search(), ['a job', 'plaintext']);
  await Promise.all(calls);
});
