// What does not depend on the engine. The rest is in test/engine/compat.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { promisify } from 'node:util';
import ours, * as named from 'fleetcipher/compat/crypto-async';
import { assertBytes, detachedBytes } from '../../support/bytes.js';
import {
  assertAgrees,
  buffer,
  NEEDS_THEIRS,
  pick,
  random,
  randomCall,
  theirs,
} from '../../support/crypto-async.js';
import { turnsDuring } from '../../support/hashes.js';

test('has the exports of the real package, by import and by require', NEEDS_THEIRS, () => {
  const required = createRequire(import.meta.url)('fleetcipher/compat/crypto-async');
  for (const [name, value] of Object.entries(theirs)) {
    for (const exports of [ours, named, required]) {
      if (typeof value === 'function') assert.equal(typeof exports[name], 'function');
      else assert.equal(exports[name], value, name);
    }
  }
});

/** Something else in the place of `arg`, which may or may not be allowed there. */
function spoil(arg) {
  if (random.below(4) === 0) return pick([null, undefined, true, {}, '1']);
  if (typeof arg === 'string') return pick(['', 'nonsense', 'aes-256-ccm', 'aes-128-ctr', 5]);
  if (typeof arg === 'number') return pick([-1, 0.5, Number.NaN, 2 ** 31, 0, arg + 1, arg + 9]);
  if (!Buffer.isBuffer(arg)) return arg;
  return buffer(pick([0, arg.length, arg.length + 1, Math.max(0, arg.length - 5)]));
}

test(
  'agrees with the real package on calls with one or two wrong arguments',
  NEEDS_THEIRS,
  async () => {
    const seen = new Set();
    for (let i = 0; i < 2500; i++) {
      const [method, args] = randomCall();
      if (args.some((arg) => arg.length > 5000)) continue;
      for (let faults = 1 + random.below(2); faults > 0; faults--) {
        const at = random.below(args.length);
        args[at] = spoil(args[at]);
      }
      if (args.length === 7 && args[6]?.length % 16 > 0 && /gcm|poly/i.test(args[0])) continue;
      const { thrown, passed } = await assertAgrees(method, args, i % 4 === 0);
      seen.add(thrown ?? passed);
    }
    const elsewhere = ['E_ARGUMENTS', 'E_CALLBACK', 'E_BUFFER_LENGTH', 'E_CANCELLED', 'E_OOM'];
    for (const [name, message] of Object.entries(theirs)) {
      if (!name.startsWith('E_') || elsewhere.includes(name)) continue;
      assert.ok(seen.has(`Error: ${message}`), `no call gave ${name}`);
    }
  },
);

test(
  'agrees with the real package on callbacks and numbers of arguments',
  NEEDS_THEIRS,
  async () => {
    for (let i = 0; i < 40; i++) {
      const [method, args] = randomCall();
      const { thrown } = await assertAgrees(method, [...args, pick([undefined, null, 1])]);
      assert.equal(thrown, `Error: ${ours.E_CALLBACK}`);
    }
    for (const method of ['cipher', 'hash', 'hmac']) {
      for (const count of [0, 1, 11, 12, 15, 18, 21]) {
        const { thrown } = await assertAgrees(method, Array(count).fill(0));
        assert.equal(thrown, `Error: ${ours.E_ARGUMENTS}`);
      }
    }
  },
);

test("a hash of node:crypto's works in slices when there is a callback", async () => {
  const source = Buffer.alloc(2 ** 24, 1);
  const pending = promisify(ours.hash)('md5', source);
  // The callback's own turn counts for two.
  assert.ok((await turnsDuring(pending)) > 2);
  assertBytes(await pending, createHash('md5').update(source).digest());
});

test('a short tag must be asked for by its size', () => {
  for (const [name, size] of [
    ['aes-256-gcm', 4],
    ['chacha20-poly1305', 1],
  ]) {
    const [key, iv, aad, tag, data] = [32, 12, 0, 16, 20].map(buffer);
    const sealed = ours.cipher(name, 1, key, iv, data, aad, tag);
    for (const encrypt of [0, 1]) {
      assert.throws(() => ours.cipher(name, encrypt, key, iv, sealed, aad, tag.subarray(0, size)), {
        message: ours.E_TAG_INVALID,
        cause: /offset form/,
      });
    }
    ours.cipher(name, 0, key, 0, 32, iv, 0, 12, sealed, 0, 20, sealed, 0, aad, 0, 0, tag, 0, size);
    assertBytes(sealed, data);
  }
});

test('refuses a detached buffer', () => {
  assert.throws(() => ours.hash('sha256', detachedBytes(8)), { code: 'ERR_BUFFER_DETACHED' });
});

test('a callback runs once and later, and what it throws is an uncaught exception', () => {
  const script = `
    process.on('uncaughtException', (error, origin) => console.log(origin, error.message));
    require('fleetcipher/compat/crypto-async').hash('sha256', Buffer.alloc(1), () => {
      throw new Error('from the callback');
    });
    console.log('returned');`;
  const options = { cwd: new URL('.', import.meta.url), encoding: 'utf8' };
  const { stdout } = spawnSync(process.execPath, ['-e', script], options);
  assert.equal(stdout, 'returned\nuncaughtException from the callback\n');
});
