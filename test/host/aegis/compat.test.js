import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as exported from 'fleetcipher/compat/aegis-aead';
import { aegis } from '../../support/aegis.js';
import { assertBytes, concat, filled, seeded, withBitFlipped } from '../../support/bytes.js';

const compat = { ...exported };
const INVALID = { code: 'ERR_INVALID_ARGUMENT' };

/** A prefix, the variant that it stands for, and the degree to pass. */
const PREFIXES = ['128', '256'].flatMap((bits) => [
  bits === '128' ? ['aegis128L', 'aegis128l'] : ['aegis256', 'aegis256'],
  bits === '128' ? ['aegis128LBs', 'aegis128l'] : ['aegis256Bs', 'aegis256'],
  [`aegis${bits}X2`, `aegis${bits}x2`],
  [`aegis${bits}X4`, `aegis${bits}x4`],
  [`aegis${bits}X`, `aegis${bits}x2`],
  [`aegis${bits}X`, `aegis${bits}x2`, 2],
  [`aegis${bits}X`, `aegis${bits}x4`, 4],
]);

for (const [prefix, name, degree] of PREFIXES) {
  const cipher = aegis[name];
  const size = cipher.nonceLength;
  const [key, nonce, ad, msg] = [size, size, 9, 150].map(seeded(name).bytes);
  const call = (suffix, ...args) => compat[prefix + suffix](...args, degree);

  describe(`${prefix} is ${name}${degree ? ` at degree ${degree}` : ''}`, () => {
    test('keys and nonces are random', () => {
      for (const suffix of ['CreateKey', 'CreateNonce']) {
        assert.equal(call(suffix).length, size);
        assert.notDeepEqual(call(suffix), call(suffix));
      }
      const sealed = () => call('Encrypt', msg, ad, key, null, undefined);
      assert.notDeepEqual(sealed(), sealed());
      assertBytes(call('Decrypt', sealed(), ad, key, undefined), msg);
    });

    for (const tagLength of [undefined, 16, 32]) {
      const { ciphertext, tag } = cipher(key, nonce, ad, { tagLength }).encryptDetached(msg);
      const wrongTag = withBitFlipped(tag, 8 * tag.length - 1);

      test(`joined, with tag length ${tagLength}`, () => {
        const sealed = call('Encrypt', msg, ad, key, nonce, tagLength);
        assertBytes(sealed, concat(nonce, ciphertext, tag));
        assertBytes(call('Decrypt', sealed, ad, key, tagLength), msg);
        assert.equal(
          call('Decrypt', concat(nonce, ciphertext, wrongTag), ad, key, tagLength),
          null,
        );
        for (const length of [0, size - 1, size, size + tag.length - 1]) {
          assert.equal(call('Decrypt', sealed.subarray(0, length), ad, key, tagLength), null);
        }
      });

      test(`detached, with tag length ${tagLength}`, () => {
        assert.deepEqual(call('EncryptDetached', msg, ad, key, nonce, tagLength), {
          ciphertext,
          tag,
        });
        assertBytes(call('DecryptDetached', ciphertext, tag, ad, key, nonce), msg);
        assert.equal(call('DecryptDetached', ciphertext, wrongTag, ad, key, nonce), null);
      });

      test(`in place, with tag length ${tagLength}`, () => {
        const data = Buffer.from(msg);
        assertBytes(call('EncryptDetachedInPlace', data, ad, key, nonce, tagLength), tag);
        assertBytes(data, ciphertext);
        assert.equal(call('DecryptDetachedInPlace', data, tag, ad, key, nonce), true);
        assertBytes(data, msg);
        data.set(ciphertext);
        assert.equal(call('DecryptDetachedInPlace', data, wrongTag, ad, key, nonce), false);
        assertBytes(data, filled(msg.length, 0));
      });

      test(`MAC, with tag length ${tagLength}`, () => {
        for (const given of [nonce, null, undefined]) {
          const mac = cipher.mac(msg, key, given ?? filled(size, 0), { tagLength });
          assertBytes(call('Mac', msg, key, given, tagLength), mac);
          assert.equal(call('MacVerify', msg, mac, key, given), true);
          assert.equal(call('MacVerify', msg, withBitFlipped(mac, 0), key, given), false);
        }
      });
    }

    test('a wrong size throws, and is not taken for a forgery', () => {
      const [odd, tag, data] = [filled(17, 1), filled(16, 1), msg.slice()];
      assert.throws(() => call('Encrypt', msg, ad, key, odd, 16), INVALID);
      assert.throws(() => call('Encrypt', msg, ad, key, nonce, 8), INVALID);
      assert.throws(() => call('Decrypt', msg, ad, odd, 16), INVALID);
      assert.throws(() => call('DecryptDetached', msg, odd, ad, key, nonce), INVALID);
      assert.throws(() => call('DecryptDetachedInPlace', data, tag, ad, key, odd), INVALID);
      assert.throws(() => call('MacVerify', msg, odd, key, nonce), INVALID);
      assertBytes(data, msg);
    });
  });
}

test('a degree other than 2 or 4 is an error', () => {
  const key = filled(16, 1);
  for (const degree of [0, 1, 3, 8, '2']) {
    const error = { ...INVALID, message: /^"degree"/ };
    assert.throws(() => compat.aegis128XEncrypt(key, key, key, key, 16, degree), error);
    assert.throws(() => compat.aegis128XDecrypt(key, key, key, 16, degree), error);
    assert.throws(() => compat.aegis256XCreateKey(degree), error);
  }
});

test('an argument that a function has no place for is an error', () => {
  const key = filled(16, 1);
  const state = new compat.Aegis128LBsState();
  const calls = [
    () => compat.aegis128LEncrypt(key, key, key, key, 16, 4),
    () => compat.aegis128XEncrypt(key, key, key, key, 16, 4, key),
    () => compat.aegis128LMacVerify(key, key, key, key, 32),
    () => state.init(key, key, key),
    () => state.enc(filled(32), filled(32)),
    () => state.finalize(0, 0, 16, key),
  ];
  for (const call of calls) assert.throws(call, { ...INVALID, message: /too many/ });
  assert.equal(Array.from({ length: 2 }, compat.aegis256CreateKey)[1].length, 32);
});

test('the constants', () => {
  const sizes = { '128L': 16, '128L_BS': 16, '128X': 16, 256: 32, '256_BS': 32, '256X': 32 };
  for (const [name, size] of Object.entries(sizes)) {
    assert.equal(compat[`AEGIS_${name}_KEY_SIZE`], size);
    assert.equal(compat[`AEGIS_${name}_NONCE_SIZE`], size);
  }
});
