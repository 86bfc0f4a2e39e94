// BLAKE2b's options. Without them it goes through the tests of every hash.

import assert from 'node:assert/strict';
import { createHash, createHmac } from 'node:crypto';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { blake2b as noble } from '@noble/hashes/blake2.js';
import { blake2b, hashAsync, hmac } from 'fleetcipher/hash';
import {
  assertBytes,
  atOffset,
  detachedBytes,
  filled,
  range,
  seeded,
  text,
  toHex,
} from '../../support/bytes.js';

const WRONG_TYPE = { code: 'ERR_INVALID_ARGUMENT', name: 'TypeError' };
const WRONG_SIZE = { code: 'ERR_INVALID_ARGUMENT', name: 'RangeError' };

const random = seeded('blake2b');
const pool = random.bytes(140_000);
const [key, salt, personalization] = [64, 16, 16].map((length) => random.bytes(length));

test('BLAKE2b gives the example of RFC 7693, appendix A', () => {
  assert.equal(
    toHex(blake2b(text('abc'))),
    'ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1' +
      '7d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923',
  );
});

test('BLAKE2b passes the self-test of RFC 7693, appendix E', () => {
  function sequence(length) {
    let [a, b] = [Math.imul(0xdead4bad, length), 1];
    return Uint8Array.from({ length }, () => {
      [a, b] = [b, (a + b) | 0];
      return b >>> 24;
    });
  }
  const all = blake2b.create({ dkLen: 32 });
  for (const dkLen of [20, 32, 48, 64]) {
    for (const data of [0, 3, 128, 129, 255, 1024].map(sequence)) {
      all.update(blake2b(data, { dkLen })).update(blake2b(data, { dkLen, key: sequence(dkLen) }));
    }
  }
  assert.equal(
    toHex(all.digest()),
    'c23a7800d98123bd10f506c61e29da5603d763b8bbad2e737f5e765a7bccd475',
  );
});

test("BLAKE2b takes a salt and a personalization as Python's hashlib does", () => {
  const [salt, personalization] = [text('0123456789abcdef'), text('fleetcipher test')];
  for (const [options, expected] of [
    [{ salt }, 'aae837cf669fda09b55b032957ac5adc'],
    [{ personalization }, '8a7bf338fbbe15f667643c6e124904ee'],
    [{ key: text('key'), salt, personalization }, '5ae9e56cf2ff5c5ec6dc011e4d28deca'],
  ]) {
    assert.equal(toHex(blake2b(text('abc'), { dkLen: 16, ...options })), expected);
  }
});

test('BLAKE2b agrees with @noble/hashes for every length of key and digest', () => {
  for (const length of [...range(0, 260), 2047, 2048, 3073, 65536, 66497, 140_000]) {
    const options = {
      dkLen: 1 + ((7 * length) % 64),
      ...(length % 65 && { key: key.subarray(0, length % 65) }),
      ...(length & 1 && { salt }),
      ...(length & 2 && { personalization }),
    };
    const data = atOffset(pool.subarray(0, length), length & 3);
    assertBytes(blake2b(data, options), noble(data, options), `${length} bytes`);
  }
  assertBytes(blake2b(text(''), { key }), noble(text(''), { key }));
});

test('a keyed BLAKE2b and its clone give one result however the message is split', () => {
  const options = { key, dkLen: 33, salt, personalization };
  const data = pool.subarray(0, 256);
  for (const cut of [0, 1, 127, 128, 129, 255, 256]) {
    const [head, rest] = [data.subarray(0, cut), data.subarray(cut)];
    const hasher = blake2b.create(options).update(head);
    const clone = hasher.clone();
    assert.deepEqual([clone.outputLen, clone.blockLen], [33, 128]);
    assertBytes(hasher.digest(), noble(head, options), `head of ${cut}`);
    assertBytes(clone.update(rest).digest(), noble(data, options), `cut at ${cut}`);
  }
});

test('blake2b.create copies its options, and leaves them as they were', () => {
  const options = { key: key.slice(), salt: salt.slice() };
  const hasher = blake2b.create(options);
  assert.deepEqual(options, { key, salt });
  for (const bytes of Object.values(options)) bytes.fill(0);
  assertBytes(hasher.digest(), noble(text(''), { key, salt }));
});

test('BLAKE2b writes to any offset, and no further than its length', () => {
  const roomy = atOffset(filled(70, 7), 1);
  blake2b.create({ dkLen: 21 }).update(key).digestInto(roomy);
  assertBytes(roomy, Buffer.concat([noble(key, { dkLen: 21 }), filled(49, 7)]));
  assertBytes(hmac(blake2b, key, salt, roomy), createHmac('blake2b512', key).update(salt).digest());
});

test('BLAKE2b takes null, bytes from another realm, and shared memory', () => {
  const none = { key: null, dkLen: null, salt: null, personalization: null };
  for (const options of [null, none]) assertBytes(blake2b(key, options), noble(key));
  const all = (bytes) => [bytes, { key: bytes, salt: bytes, personalization: bytes }];
  const foreign = runInNewContext('new (class Bytes extends Uint8Array {})(16).fill(9)');
  for (const bytes of [foreign, new Uint8Array(new SharedArrayBuffer(16)).fill(9)]) {
    assertBytes(blake2b(...all(bytes)), noble(...all(filled(16, 9))));
  }
});

test('hashAsync takes blake2b', async () => {
  for (const data of [key, pool]) {
    assertBytes(await hashAsync(blake2b, data), createHash('blake2b512').update(data).digest());
  }
});

test('BLAKE2b refuses bad options', () => {
  for (const [options, error] of [
    [{ key: text('') }, WRONG_SIZE],
    [{ key: filled(65, 1) }, WRONG_SIZE],
    [{ key: 'key' }, WRONG_TYPE],
    [{ key: detachedBytes(8) }, { code: 'ERR_BUFFER_DETACHED' }],
    ...[0, 65, 256, 1.5].map((dkLen) => [{ dkLen }, WRONG_SIZE]),
    [{ dkLen: '32' }, WRONG_TYPE],
    [{ salt: filled(15, 1) }, WRONG_SIZE],
    [{ personalization: filled(17, 1) }, WRONG_SIZE],
    [{ personalization: '0123456789abcdef' }, WRONG_TYPE],
    // What other libraries take here must not pass for no options.
    [{ outputLength: 32 }, WRONG_TYPE],
    [key, WRONG_TYPE],
    [32, WRONG_TYPE],
  ]) {
    assert.throws(() => blake2b(salt, options), error);
    assert.throws(() => blake2b.create(options), error);
  }
  assert.throws(() => blake2b('text'), WRONG_TYPE);
});
