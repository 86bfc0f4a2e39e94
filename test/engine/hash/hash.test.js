import assert from 'node:assert/strict';
import { createHash, createHmac } from 'node:crypto';
import { describe, test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { hashAsync, hmac, hmacAsync, sha256, sha512 } from 'fleetcipher/hash';
import {
  assertBytes,
  atOffset,
  detachedBytes,
  filled,
  hex,
  range,
  seeded,
  text,
  toHex,
} from '../../support/bytes.js';
import { HASHES, hashNamed, turnsDuring } from '../../support/hashes.js';
import { testVectors } from '../../support/vectors.js';

const WRONG_TYPE = { code: 'ERR_INVALID_ARGUMENT', name: 'TypeError' };
const WRONG_SIZE = { code: 'ERR_INVALID_ARGUMENT', name: 'RangeError' };
const MiB = 1 << 20;

const random = seeded('hash');
const pool = random.bytes(3 * MiB);
const expectedHash = (name, data) => createHash(name).update(data).digest();
const expectedHmac = (name, key, data) => createHmac(name, key).update(data).digest();

test('known answers of FIPS 180-4 and RFC 4231', () => {
  assert.equal(
    toHex(sha256(text('abc'))),
    'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
  );
  assert.equal(
    toHex(hmac(sha256, text('Jefe'), text('what do ya want for nothing?'))),
    '5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843',
  );
});

for (const file of ['sha1', 'sha2']) {
  testVectors(file, ({ hash, message, output }) => {
    // The library has neither SHA-512/224 nor SHA-512/256.
    if (!hash.includes('/')) assertBytes(hashNamed(hash)(hex(message)), hex(output));
  });
}

testVectors('hmac', ({ hash, key, message, tag }) => {
  const whole = hmac(hashNamed(hash), hex(key), hex(message));
  assertBytes(whole.subarray(0, tag.length / 2), hex(tag));
});

for (const [name, hash] of HASHES) {
  describe(name, () => {
    test('agrees with node:crypto around each block, copy and window', () => {
      const key = random.bytes(32);
      const edges = [1024, 2048, 3072, 65536, 66496].flatMap((edge) => range(edge - 1, edge + 2));
      for (const length of [...range(0, 300), ...edges, 200_003]) {
        const data = atOffset(pool.subarray(0, length), length & 3);
        assertBytes(hash(data), expectedHash(name, data), `hash of ${length}`);
        assertBytes(hmac(hash, key, data), expectedHmac(name, key, data), `HMAC of ${length}`);
      }
    });

    test('HMAC takes a key of any length, and leaves it as it was', async () => {
      const [short, long] = [random.bytes(50), random.bytes(70_000)];
      for (const length of [...range(0, 140), 70_000]) {
        const key = pool.slice(0, length);
        const expected = expectedHmac(name, key, short);
        assertBytes(hmac(hash, key, short), expected, `key of ${length}`);
        assertBytes(hmac.create(hash, key).update(short).digest(), expected, `key of ${length}`);
        if ([0, 64, 65, 128, 129].includes(length)) {
          assertBytes(hmac(hash, key, long), expectedHmac(name, key, long));
          assertBytes(await hmacAsync(hash, key, long), expectedHmac(name, key, long));
        }
        assertBytes(key, pool.subarray(0, length));
      }
    });

    test('gives one result however the message is split', () => {
      const data = random.bytes(2 * hash.blockLen + 5);
      for (const cut of range(0, data.length + 1)) {
        const hasher = hash.create().update(data.subarray(0, cut)).update(data.subarray(cut));
        assertBytes(hasher.digest(), expectedHash(name, data), `cut at ${cut}`);
      }
      const mac = hmac.create(hash, data);
      let at = 0;
      for (const length of [1, 0, 70_001, 127, 2049, 3, 140_000, 64]) {
        mac.update(pool.subarray(at, at + length));
        at += length;
      }
      assertBytes(mac.digest(), expectedHmac(name, data, pool.subarray(0, at)));
    });

    test('states its sizes', () => {
      const sizes = [createHash(name).digest().length, /384|512/.test(name) ? 128 : 64];
      for (const { outputLen, blockLen } of [hash, hash.create(), hmac.create(hash, hex(''))]) {
        assert.deepEqual([outputLen, blockLen], sizes);
      }
    });
  });
}

test('a result is a plain array with a buffer of its own', async () => {
  const data = Buffer.from('data');
  const results = [sha256(data), hmac(sha256, data, data), await hashAsync(sha256, data)];
  for (const result of [...results, sha256.create().digest()]) {
    assert.equal(Object.getPrototypeOf(result), Uint8Array.prototype);
    assert.equal(result.buffer.byteLength, 32);
  }
});

test('output may be longer than the digest, unaligned, or lie on the key or the data', () => {
  for (const length of [100, 5000, 70_000]) {
    const original = pool.subarray(0, length);
    const roomy = atOffset(filled(40, 7), 1);
    assertBytes(sha256(original, roomy), expectedHash('sha256', original));
    assertBytes(roomy.subarray(32), filled(8, 7));

    const data = original.slice();
    assertBytes(sha512(data, data.subarray(3)), expectedHash('sha512', original));
    const key = original.slice(0, 100);
    const expected = expectedHmac('sha512', key, original);
    assertBytes(hmac(sha512, key, original, key), expected);
  }
});

test('takes bytes from another realm, and shared memory', () => {
  const foreign = runInNewContext('new (class Bytes extends Uint8Array {})(5000).fill(9)');
  const shared = new Uint8Array(new SharedArrayBuffer(5000)).fill(9);
  const expected = expectedHmac('sha256', filled(5000, 9), filled(5000, 9));
  for (const bytes of [foreign, shared]) {
    assertBytes(hmac(sha256, bytes, bytes), expected);
    assertBytes(hmac.create(sha256, bytes).update(bytes).digest(), expected);
  }
});

test('hashers do not disturb each other, their clones, or a key that changes', () => {
  const key = filled(32, 1);
  const first = hmac.create(sha256, key).update(text('one '));
  key.fill(0);
  const other = sha512.create().update(text('other'));
  const second = first.clone().update(text('two'));
  assertBytes(first.digest(), expectedHmac('sha256', filled(32, 1), 'one '));
  assertBytes(second.digest(), expectedHmac('sha256', filled(32, 1), 'one two'));
  assertBytes(other.digest(), expectedHash('sha512', 'other'));
});

test('a hasher survives a refused argument, and ends with digest or destroy', () => {
  const hasher = sha256.create().update(text('abc'));
  assert.throws(() => hasher.update('abc'), WRONG_TYPE);
  assert.throws(() => hasher.digestInto(), WRONG_TYPE);
  assert.throws(() => hasher.digestInto(new Uint8Array(31)), WRONG_SIZE);
  const output = new Uint8Array(32);
  hasher.digestInto(output);
  assertBytes(output, sha256(text('abc')));

  const destroyed = hmac.create(sha256, output);
  destroyed.destroy();
  for (const ended of [hasher, destroyed]) {
    for (const method of ['update', 'digest', 'digestInto', 'clone']) {
      const args = ['update', 'digestInto'].includes(method) ? [output] : [];
      assert.throws(() => ended[method](...args), { code: 'ERR_DESTROYED' });
    }
    ended.destroy();
  }
});

test('refuses bad arguments', async () => {
  const bytes = new Uint8Array(32);
  for (const bad of ['text', [1], null, undefined, 5, new Uint16Array(4), new ArrayBuffer(4)]) {
    assert.throws(() => sha256(bad), WRONG_TYPE);
    assert.throws(() => hmac(bad, bytes, bytes), WRONG_TYPE);
    assert.throws(() => hmac(sha256, bad, bytes), WRONG_TYPE);
    assert.throws(() => hmac(sha256, bytes, bad), WRONG_TYPE);
    assert.throws(() => hmac.create(sha256, bad), WRONG_TYPE);
    await assert.rejects(hashAsync(sha256, bad), WRONG_TYPE);
    await assert.rejects(hmacAsync(sha256, bad, bytes), WRONG_TYPE);
  }
  assert.throws(() => hmac((data) => data, bytes, bytes), /"hash" expected a function of/);
  assert.throws(() => sha512(bytes, bytes), WRONG_SIZE);
  assert.throws(() => sha256(detachedBytes(8)), { code: 'ERR_BUFFER_DETACHED' });
  await assert.rejects(hashAsync(sha256, bytes, { output: bytes }), WRONG_TYPE);
});

describe('async', () => {
  test('equals sync around each boundary', async () => {
    const key = random.bytes(100);
    for (const length of [0, 64, 2049, 65536, 65537, MiB, MiB + 1]) {
      const data = pool.subarray(1, 1 + length);
      const results = await Promise.all([hashAsync(sha256, data), hmacAsync(sha512, key, data)]);
      assertBytes(results[0], expectedHash('sha256', data), `hash of ${length}`);
      assertBytes(results[1], expectedHmac('sha512', key, data), `HMAC of ${length}`);
    }
  });

  test('has read the key and the data when it returns', async () => {
    const [key, data] = [random.bytes(200), pool.slice()];
    const expected = expectedHmac('sha256', key, data);
    const pending = hmacAsync(sha256, key, data);
    key.fill(0);
    data.fill(0);
    assertBytes(await pending, expected);
  });

  test('lets the event loop run', async () => {
    assert.ok((await turnsDuring(hashAsync(sha512, pool))) > 0);
  });

  test('rejects when it is aborted', async () => {
    const reason = new Error('stop');
    await assert.rejects(hashAsync(sha256, hex(''), { signal: AbortSignal.abort(reason) }), reason);
    const controller = new AbortController();
    const pending = hashAsync(sha512, pool, { signal: controller.signal });
    controller.abort(reason);
    await assert.rejects(pending, reason);
  });

  test('long data may be transferred away at once', async () => {
    const data = pool.slice();
    const pending = hashAsync(sha512, data);
    structuredClone(data.buffer, { transfer: [data.buffer] });
    assertBytes(await pending, expectedHash('sha512', pool));
  });
});
