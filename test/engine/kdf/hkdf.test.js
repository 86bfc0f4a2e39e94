import assert from 'node:assert/strict';
import { hkdfSync } from 'node:crypto';
import { test } from 'node:test';
import { expand } from '@noble/hashes/hkdf.js';
import { sha512 as nobleSha512 } from '@noble/hashes/sha2.js';
import { sha256, sha512 } from 'fleetcipher/hash';
import { hkdf, hkdfExpand } from 'fleetcipher/kdf';
import { assertBytes, filled, hex, seeded, toHex } from '../../support/bytes.js';
import { HASHES, hashNamed } from '../../support/hashes.js';
import { testVectors } from '../../support/vectors.js';

const random = seeded('hkdf');

test('HKDF gives the known answer of RFC 5869, A.3, with no salt and no info', () => {
  for (const absent of [undefined, null, hex('')]) {
    assert.equal(
      toHex(hkdf(sha256, filled(22, 0x0b), absent, absent, 42)),
      '8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8',
    );
  }
});

testVectors('hkdf', ({ hash, key, salt, info, prk, output }) => {
  const length = output.length / 2;
  assertBytes(hkdf(hashNamed(hash), hex(key), hex(salt), hex(info), length), hex(output));
  assertBytes(hkdfExpand(hashNamed(hash), hex(prk), hex(info), length), hex(output));
});

test('HKDF agrees with node:crypto up to the longest output', () => {
  for (const [name, hash] of HASHES) {
    const size = hash.outputLen;
    for (const length of [1, size - 1, size, size + 1, 3 * size, 255 * size]) {
      // The core's kernel takes up to 64 bytes of info.
      for (const infoLength of [0, random.below(64), 64, 65 + random.below(200)]) {
        const inputs = [1 + random.below(200), random.below(200), infoLength].map(random.bytes);
        const expected = new Uint8Array(hkdfSync(name, ...inputs, length));
        assertBytes(hkdf(hash, ...inputs, length), expected, `${name}, ${length}, ${infoLength}`);
      }
    }
  }
});

test('hkdfExpand takes long inputs, and gives one digest by default', () => {
  const [prk, info] = [random.bytes(300), random.bytes(70_000)];
  assertBytes(hkdfExpand(sha512, prk, info, 130), expand(nobleSha512, prk, info, 130));
  assertBytes(hkdfExpand(sha512, prk), expand(nobleSha512, prk, undefined, 64));
  assert.equal(hkdfExpand(sha512, prk, null, 0).length, 0);
});

test('HKDF refuses bad arguments', () => {
  const key = random.bytes(32);
  const refuses = (call, name, message) =>
    assert.throws(call, { code: 'ERR_INVALID_ARGUMENT', name, message });
  refuses(() => hkdf(nobleSha512, key, key, key, 32), 'TypeError', /"hash"/);
  refuses(() => hkdf(sha256, 'password', key, key, 32), 'TypeError', /"ikm"/);
  refuses(() => hkdf(sha256, key, 'salt', key, 32), 'TypeError', /"salt"/);
  refuses(() => hkdf(sha256, key, key, 'info', 32), 'TypeError', /"info"/);
  refuses(() => hkdf(sha256, key, key, key), 'TypeError', /"length"/);
  refuses(() => hkdf(sha256, key, key, key, -1), 'RangeError', /"length"/);
  refuses(() => hkdfExpand(sha512, key), 'RangeError', /"prk" expected at least 64 bytes, got 32/);
  assert.throws(() => hkdfExpand(sha256, key, key, 255 * 32 + 1), { code: 'ERR_LIMIT' });
});
