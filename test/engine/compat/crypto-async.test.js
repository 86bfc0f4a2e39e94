import assert from 'node:assert/strict';
import { createCipheriv } from 'node:crypto';
import { test } from 'node:test';
import { promisify } from 'node:util';
import ours from 'fleetcipher/compat/crypto-async';
import { allocShared } from 'fleetcipher/utils';
import { assertBytes } from '../../support/bytes.js';
import {
  assertAgrees,
  buffer,
  NEEDS_THEIRS,
  randomCall,
  theirs,
} from '../../support/crypto-async.js';

test('agrees with the real package on random calls', NEEDS_THEIRS, async () => {
  for (let i = 0; i < 150; i++) {
    const { thrown, passed } = await assertAgrees(...randomCall(), i % 2);
    assert.equal(thrown ?? passed, undefined);
  }
});

test('counters carry as in OpenSSL', NEEDS_THEIRS, async () => {
  for (const ones of [4, 8, 16]) {
    const [key, source] = [buffer(32), buffer(3000)];
    const iv = buffer(16).fill(0xff, 0, ones).fill(0xf9, 0, 1);
    await assertAgrees('cipher', ['chacha20', 1, key, iv, source]);
    await assertAgrees('cipher', ['aes-256-ctr', 1, key, iv.reverse(), source]);
  }
});

const FORMS = [async (...args) => ours.cipher(...args), promisify(ours.cipher)];

test('CBC and ECB agree with node:crypto, in place too', async () => {
  for (const name of [128, 192, 256].flatMap((bits) => [`aes-${bits}-cbc`, `aes-${bits}-ecb`])) {
    const [key, iv] = [buffer(name.split('-')[1] / 8), buffer(name.endsWith('cbc') ? 16 : 0)];
    const keying = [key, 0, key.length, iv, 0, iv.length];
    for (const length of [0, 1, 15, 16, 17, 5000, 40_000]) {
      const data = buffer(length);
      const oracle = createCipheriv(name, key, iv);
      const expected = Buffer.concat([oracle.update(data), oracle.final()]);
      for (const cipher of FORMS) {
        assert.deepEqual(await cipher(name, 1, key, iv, data), expected);
        assert.deepEqual(await cipher(name, 0, key, iv, expected), data);

        const both = Buffer.concat([data, Buffer.alloc(expected.length - length)]);
        assert.equal(await cipher(name, 1, ...keying, both, 0, length, both, 0), both.length);
        assertBytes(both, expected);
        assert.equal(await cipher(name, 0, ...keying, both, 0, both.length, both, 0), length);
        assertBytes(both.subarray(0, length), data);
      }
    }
  }
});

test('CBC refuses bad padding, broken blocks and a target with no room for padding', async () => {
  const [name, key, iv, data] = ['aes-128-cbc', buffer(16), buffer(16), Buffer.alloc(32)];
  const unpadded = ours.cipher(name, 1, key, iv, data).subarray(0, 32);
  for (const cipher of FORMS) {
    for (const source of [unpadded, buffer(0), buffer(17)]) {
      const error = { message: ours.E_CORRUPT, code: 'ERR_PADDING' };
      await assert.rejects(cipher(name, 0, key, iv, source), error);
    }
    const cramped = cipher(name, 1, key, 0, 16, iv, 0, 16, data, 0, 32, buffer(47), 0);
    await assert.rejects(cramped, { message: ours.E_TARGET_RANGE });
  }
});

test('a forgery leaves no plaintext in the target', async () => {
  for (const name of ['aes-256-gcm', 'chacha20-poly1305']) {
    for (const length of [100, 100_000]) {
      const [key, iv, tag, data] = [buffer(32), buffer(12), buffer(16), Buffer.alloc(length, 7)];
      const source = ours.cipher(name, 1, key, iv, data, buffer(0), tag);
      tag[15] ^= 1;
      for (const cipher of FORMS) {
        const target = Buffer.alloc(length);
        const inputs = [key, 0, 32, iv, 0, 12, source, 0, length];
        const pending = cipher(name, 0, ...inputs, target, 0, key, 0, 0, tag, 0, 16);
        await assert.rejects(pending, { message: ours.E_CORRUPT, code: 'ERR_AUTHENTICATION' });
        assertBytes(target, Buffer.alloc(length));
      }
    }
  }
});

test('works in place on shared memory, and on data past 1 MiB', NEEDS_THEIRS, async () => {
  const [key, iv, data] = [buffer(32), buffer(12), buffer(2 ** 20 + 5)];
  const [name, tag, expectedTag] = ['chacha20-poly1305', buffer(16), buffer(16)];
  const expected = theirs.cipher(name, 1, key, iv, data, iv, expectedTag);
  for (const both of [Buffer.from(allocShared(data.length).buffer), buffer(data.length)]) {
    both.set(data);
    const args = [key, 0, 32, iv, 0, 12, both, 0, data.length, both, 0, iv, 0, 12, tag, 0, 16];
    assert.equal(await FORMS[1](name, 1, ...args), data.length);
    assertBytes(both, expected);
    assertBytes(tag, expectedTag);
    await FORMS[1](name, 0, ...args);
    assertBytes(both, data);
  }
});

test('a call with a callback has its inputs once it returns', async () => {
  function* calls(length) {
    for (const name of [
      'aes-256-gcm',
      'chacha20-poly1305',
      'aes-256-ctr',
      'aes-256-cbc',
      'chacha20',
    ]) {
      const isAead = /gcm|poly/.test(name);
      const keying = [buffer(32), buffer(isAead ? 12 : 16)];
      const [source, ...extra] = (isAead ? [length, 9, 16] : [length]).map(buffer);
      const sealed = ours.cipher(name, 1, ...keying, source, ...extra);
      yield ['cipher', name, 0, ...[...keying, sealed, ...extra].map((it) => Buffer.from(it))];
      yield ['cipher', name, 1, ...keying, source, ...extra];
    }
    for (const name of ['sha256', 'md5']) {
      yield ['hash', name, buffer(length)];
      yield ['hmac', name, buffer(200), buffer(length)];
    }
  }
  for (const [method, ...args] of [...calls(100), ...calls(2 ** 20 + 5)]) {
    const expected = ours[method](...args);
    const tag = args[1] === 1 ? args[6] : undefined;
    const expectedTag = tag?.toString('hex');
    tag?.fill(0);
    const pending = promisify(ours[method])(...args);
    for (const input of args) if (input !== tag) input.fill?.(7);
    assert.ok(expected.equals(await pending), `${method} ${args[0]} ${args[1]}`);
    assert.equal(tag?.toString('hex'), expectedTag);
  }
});
