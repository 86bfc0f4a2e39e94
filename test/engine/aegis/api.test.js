import assert from 'node:assert/strict';
import { test } from 'node:test';
import { managedNonce } from 'fleetcipher/utils';
import { testAeadShape } from '../../support/aead.js';
import { aegis } from '../../support/aegis.js';
import { assertBytes, detachedBytes, filled, seeded, withBitFlipped } from '../../support/bytes.js';

const FORGED = { code: 'ERR_AUTHENTICATION', message: 'invalid tag' };
const LONG_TAG = { tagLength: 32 };

const refused = (name, message) => ({ code: 'ERR_INVALID_ARGUMENT', name, message });

for (const [name, cipher] of Object.entries(aegis)) {
  const size = name.startsWith('aegis128') ? 16 : 32;
  const random = seeded(name);
  const [key, nonce, aad] = [size, size, 7].map(random.bytes);
  const short = random.bytes(45);
  // Longer than the window.
  const long = random.bytes(70_001);

  testAeadShape(name, cipher, { keyLength: size });

  test(`${name}: 32-byte tags, through every way in`, async () => {
    const keyed = cipher.withKey(key, LONG_TAG);
    const managed = managedNonce(cipher)(key, aad, LONG_TAG);
    for (const data of [short, long]) {
      const make = () => cipher(key, nonce, aad, LONG_TAG);
      const sealed = make().encrypt(data);
      assert.equal(sealed.length, data.length + 32);
      assertBytes(make().encryptDetached(data).tag, sealed.subarray(-32));
      assertBytes(keyed.encrypt(nonce, data, { aad }), sealed);
      assertBytes(await make().encryptAsync(data), sealed);
      assertBytes(await keyed.decryptAsync(nonce, sealed, { aad }), data);
      const joined = managed.encrypt(data);
      const opener = cipher(key, joined.subarray(0, size), aad, LONG_TAG);
      assertBytes(opener.decrypt(joined.subarray(size)), data);
      assertBytes(managed.decrypt(joined), data);
    }
  });

  test(`${name}: all of a 32-byte tag is checked, and half of one is no tag`, () => {
    const { encryptDetached, decryptDetached } = cipher(key, nonce, aad, LONG_TAG);
    const { ciphertext, tag } = encryptDetached(short);
    for (let bit = 0; bit < 256; bit++) {
      const inPlace = ciphertext.slice();
      assert.throws(() => decryptDetached(inPlace, withBitFlipped(tag, bit), inPlace), FORGED);
      assertBytes(inPlace, filled(short.length, 0));
    }
    const half = tag.subarray(0, 16);
    assert.throws(() => cipher(key, nonce, aad).decryptDetached(ciphertext, half), FORGED);
    assert.throws(
      () => decryptDetached(ciphertext, half),
      refused('RangeError', '"tag" expected 32 bytes, got 16'),
    );
  });

  test(`${name}: verifyMac accepts the tag and nothing else`, () => {
    for (const options of [undefined, LONG_TAG]) {
      for (const data of [short, long]) {
        const tag = cipher.mac(data, key, nonce, options);
        assert.equal(tag.length, options ? 32 : 16);
        assert.equal(cipher.verifyMac(data, tag, key, nonce, options), true);
        for (const changed of [0, 1, 2, 3]) {
          const inputs = [data, tag, key, nonce];
          inputs[changed] = withBitFlipped(inputs[changed], 8 * inputs[changed].length - 1);
          const before = inputs.map((bytes) => bytes.slice());
          assert.equal(cipher.verifyMac(...inputs, options), false);
          for (const [i, bytes] of inputs.entries()) assertBytes(bytes, before[i]);
        }
      }
    }
  });

  test(`${name}: wrong sizes and types are named`, () => {
    const other = filled(48 - size, 1);
    const tag = filled(16, 1);
    const calls = [
      (key, nonce, options) => cipher(key, nonce, null, options),
      (key, nonce, options) => cipher.withKey(key, options).encrypt(nonce, short),
      (key, nonce, options) => cipher.mac(short, key, nonce, options),
      (key, nonce, options) => cipher.verifyMac(short, tag, key, nonce, options),
    ];
    const wrongSize = (name) =>
      refused('RangeError', new RegExp(`^"${name}.* expected ${size}.*, got ${other.length}$`));
    for (const call of calls) {
      assert.throws(() => call(other, nonce), wrongSize('key'));
      assert.throws(() => call(key, other), wrongSize('nonce'));
      assert.throws(() => call(key), refused('TypeError', /^"nonce"/));
      assert.throws(
        () => call(key, nonce, { tagLength: 24 }),
        refused('RangeError', '"tagLength" expected 16 or 32, got 24'),
      );
      assert.throws(() => call(key, nonce, 32), refused('TypeError', /^"options"/));
    }
    assert.throws(() => cipher.mac('text', key, nonce), refused('TypeError', /^"data"/));
    assert.throws(() => cipher.mac(detachedBytes(9), key, nonce), { code: 'ERR_BUFFER_DETACHED' });
    assert.throws(
      () => cipher.verifyMac(short, filled(32, 1), key, nonce),
      refused('RangeError', '"tag" expected 16 bytes, got 32'),
    );
  });
}
