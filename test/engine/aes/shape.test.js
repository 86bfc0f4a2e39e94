// What the modes do with their arguments, whatever they compute.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { aessiv, ccm, ctr, ctrStream, gcm, gcmsiv, siv, xaes256gcm } from 'fleetcipher/aes';
import { managedNonce } from 'fleetcipher/utils';
import { testAeadShape } from '../../support/aead.js';
import {
  assertBytes,
  concat,
  detachedBytes,
  filled,
  range,
  seeded,
  withBitFlipped,
} from '../../support/bytes.js';
import { FORGED, MODES, noble, WRONG_SIZE, WRONG_TYPE } from './reference.js';

testAeadShape('gcm', gcm);
testAeadShape('gcmsiv', gcmsiv);
testAeadShape('xaes256gcm', xaes256gcm, { lengths: [0, 64, 3001] });
testAeadShape('ccm', ccm, { lengths: [0, 1, 64, 3001] });

const random = seeded('shapes');

for (const { name, factory, make, seal, accepts, longest, hasAad, ...mode } of MODES) {
  const key = random.bytes(mode.keyLengths.at(-1));
  const [nonce, aad] = [random.bytes(mode.nonceLength), random.bytes(5)];
  const cipher = () => make(key, nonce, aad);
  const message = (length) => {
    const data = random.bytes(length);
    return { data, sealed: seal(key, nonce, data, aad) };
  };
  const messages = [0, 5, 24, 1043, 2104].filter(accepts).map(message);
  const { data, sealed } = messages.at(-1);
  const isChecked = hasAad || name.startsWith('aeskw');

  describe(`${name}: arguments and results`, () => {
    test('results own their buffer, or are a view of the start of the output', () => {
      for (const { data, sealed } of messages) {
        for (const [method, input, expected] of [
          ['encrypt', data, sealed],
          ['decrypt', sealed, data],
        ]) {
          const result = cipher()[method](Buffer.from(input));
          assert.equal(result.constructor, Uint8Array);
          assert.equal(result.buffer.byteLength, expected.length);
          const output = Buffer.alloc(expected.length + 20, 7).subarray(1);
          const view = cipher()[method](input, output);
          assertBytes(view, expected);
          assert.equal(view.constructor, Uint8Array);
          assert.deepEqual([view.buffer === output.buffer, view.byteOffset], [true, 1]);
          assertBytes(output.subarray(-12), filled(12, 7));
        }
      }
    });

    test('input and output overlap in any way', () => {
      for (const { data, sealed } of messages) {
        for (const shift of [-17, -16, -8, -1, 1, 8, 16, 17]) {
          const memory = new Uint8Array(sealed.length + 40);
          const place = (bytes) => {
            memory.set(bytes, 20);
            return [memory.subarray(20, 20 + bytes.length), memory.subarray(20 + shift)];
          };
          assertBytes(cipher().encrypt(...place(data)), sealed, `shift ${shift}`);
          assertBytes(cipher().decrypt(...place(sealed)), data, `shift ${shift}`);
        }
      }
    });

    test('async calls capture their arguments and give the same bytes', async () => {
      const lengths = [24, 2104, 16_400, 16_411, 70_003].filter((n) => accepts(n) && n <= longest);
      for (const [i, { data, sealed }] of lengths.map(message).entries()) {
        for (const [method, input, expected] of [
          ['encryptAsync', data, sealed],
          ['decryptAsync', sealed, data],
        ]) {
          const copies = [key, nonce, aad, input].map((bytes) => bytes.slice());
          const output = i % 2 ? new Uint8Array(sealed.length) : null;
          const pending = make(...copies)[method](copies[3], output);
          for (const copy of copies) copy.fill(0);
          const result = await pending;
          assertBytes(result, expected, `${method} of ${data.length}`);
          assert.equal(result.buffer.byteLength, (output ?? expected).length);
        }
      }
      const signal = AbortSignal.abort();
      await assert.rejects(cipher().decryptAsync(sealed, null, { signal }), { name: 'AbortError' });
      await assert.rejects(cipher().encryptAsync('text'), WRONG_TYPE);
      if (!isChecked) return;
      const output = filled(sealed.length - (hasAad ? 16 : 8), 7);
      await assert.rejects(cipher().decryptAsync(withBitFlipped(sealed, 0), output), FORGED);
      assertBytes(output, filled(output.length, 0));
    });

    test('one encryption an instance, and a refused call does not count', () => {
      const { encrypt, decrypt } = cipher();
      const output = filled(data.length - 1, 7);
      assert.throws(() => encrypt(data, output), WRONG_SIZE);
      assert.throws(() => decrypt(sealed, output), WRONG_SIZE);
      assertBytes(output, filled(output.length, 7));
      assertBytes(encrypt(data, null), sealed);
      assert.throws(() => encrypt(data), { code: 'ERR_CIPHER_ENCRYPT_TWICE' });
      assertBytes(decrypt(sealed), data);
    });

    test('bad arguments', () => {
      for (const bad of ['text', 5, [1], new ArrayBuffer(32), new Uint16Array(16)]) {
        assert.throws(() => make(bad, nonce, aad), WRONG_TYPE);
        assert.throws(() => cipher().encrypt(bad), WRONG_TYPE);
        assert.throws(() => cipher().decrypt(sealed, bad), WRONG_TYPE);
        if (nonce.length) assert.throws(() => make(key, bad, aad), WRONG_TYPE);
      }
      for (const length of [0, 15, 33, 65]) {
        assert.throws(() => make(filled(length, 1), nonce, aad), WRONG_SIZE);
      }
      assert.throws(() => cipher().encrypt(detachedBytes(32)), { code: 'ERR_BUFFER_DETACHED' });
      if (hasAad) return;
      const given = nonce.length ? [key, nonce] : [key];
      assert.throws(() => factory(...given, aad), WRONG_TYPE);
      assert.throws(() => factory(...given, undefined, aad), WRONG_TYPE);
      if (nonce.length) assert.throws(() => factory(key, nonce.subarray(4)), WRONG_SIZE);
      assertBytes(new factory(...given, null).encrypt(data), sealed);
      const memory = concat(key, sealed);
      assertBytes(make(memory.subarray(0, key.length), nonce).encrypt(data, memory), sealed);
    });

    if (name in noble) {
      test("it has noble's properties", () => {
        for (const [property, value] of Object.entries(noble[name]))
          assert.equal(factory[property], value);
      });
    }
    if (factory.nonceLength) {
      test('it works with managedNonce', () => {
        const managed = managedNonce(factory, () => nonce)(key, hasAad ? aad : undefined);
        assertBytes(managed.encrypt(data), concat(nonce, sealed));
        assertBytes(managed.decrypt(concat(nonce, sealed)), data);
      });
    }
  });
}

describe('options of the AEADs', () => {
  const [key, nonce, data] = [32, 12, 40].map(random.bytes);

  test('gcm', () => {
    for (const length of range(0, 8)) assert.throws(() => gcm(key, filled(length, 1)), WRONG_SIZE);
    for (const tagLength of [...range(0, 12), 17, 128]) {
      assert.throws(() => gcm(key, nonce, null, { tagLength }), WRONG_SIZE);
      if (tagLength === 4 || tagLength === 8) continue;
      assert.throws(() => gcm.withKey(key, { tagLength, allowShortTag: true }), WRONG_SIZE);
    }
    assert.throws(() => gcm(key, nonce, null, { allowShortTag: 'yes' }), WRONG_TYPE);
    assert.throws(() => gcm.withKey(key, { nonceLength: 7 }), WRONG_SIZE);
    assert.throws(() => gcm.withKey(key, { nonceLength: 32 }).encrypt(nonce, data), WRONG_SIZE);
    const { ciphertext, tag } = gcm(key, nonce).encryptDetached(data);
    assert.throws(
      () => gcm(key, nonce).decryptDetached(ciphertext, tag.subarray(0, 12)),
      WRONG_SIZE,
    );
    for (const length of [12, 32]) {
      const output = filled(24, 7);
      const open = () => gcm(key, filled(length, 1)).decrypt(data, output);
      assert.throws(open, { ...FORGED, message: /invalid tag.*invalid ghash tag/ });
      assertBytes(output, filled(24, 0));
    }
  });

  test('ccm and gcmsiv', () => {
    for (const length of [6, 14]) assert.throws(() => ccm(key, filled(length, 1)), WRONG_SIZE);
    for (const tagLength of [0, 2, 5, 15, 18]) {
      assert.throws(() => ccm(key, nonce, null, { tagLength }), WRONG_SIZE);
    }
    for (const length of [11, 13]) assert.throws(() => gcmsiv(key, filled(length, 1)), WRONG_SIZE);
    assert.equal(siv, gcmsiv);
  });

  test('aessiv takes 0 to 126 strings, and tells an empty one from none', () => {
    for (const strings of [[], [filled(0, 0)], range(0, 126).map(random.bytes)]) {
      const sealed = noble.aessiv(key, ...strings).encrypt(data);
      const { tag, ciphertext } = new aessiv(key, ...strings).encryptDetached(data);
      assertBytes(concat(tag, ciphertext), sealed);
      assertBytes(aessiv(key, ...strings).decryptDetached(ciphertext, tag), data);
      assert.throws(() => aessiv(key, nonce, ...strings.slice(1)).decrypt(sealed), FORGED);
    }
    assert.throws(() => aessiv(key, ...Array(127).fill(nonce)), WRONG_SIZE);
    assert.throws(() => aessiv(key, null), WRONG_TYPE);
    assert.throws(() => aessiv(key, undefined), WRONG_TYPE);
  });

  test('aessiv refuses every flipped bit and truncation, and leaves no plaintext', () => {
    const sealed = aessiv(key).encrypt(data);
    for (const bit of range(0, 8 * sealed.length)) {
      const output = filled(data.length, 7);
      assert.throws(() => aessiv(key).decrypt(withBitFlipped(sealed, bit), output), FORGED);
      assertBytes(output, filled(data.length, 0));
    }
    for (const length of range(0, sealed.length)) {
      assert.throws(() => aessiv(key).decrypt(sealed.subarray(0, length)), FORGED);
    }
  });
});

describe('ctrStream', () => {
  const [key, counter, data] = [24, 16, 700].map(random.bytes);
  const expected = noble.ctr(key, counter).encrypt(data);

  test('every split and every seek', () => {
    const copies = [key.slice(), counter.slice()];
    const stream = ctrStream(...copies);
    for (const copy of copies) copy.fill(0);
    for (const at of range(0, data.length + 1)) {
      stream.seek(0);
      assertBytes(
        concat(stream.xor(data.subarray(0, at)), stream.xor(data.subarray(at))),
        expected,
      );
    }
    stream.seek(333n);
    assertBytes(stream.xor(data.subarray(333)), expected.subarray(333));
  });

  test('far offsets, the end, and destroy', () => {
    const stream = ctrStream(key, filled(16, 0));
    for (const bytes of [4, 5, 8, 13, 15]) {
      stream.seek(16n * (256n ** BigInt(bytes) - 1n));
      const far = filled(16, 0).fill(0xff, 16 - bytes);
      assertBytes(stream.xor(data), ctr(key, far).encrypt(data));
    }
    stream.seek(2n ** 132n - 16n);
    assert.throws(() => stream.xor(filled(17, 0)), { code: 'ERR_LIMIT' });
    assertBytes(stream.xor(filled(16, 0)), ctr(key, filled(16, 0xff)).encrypt(filled(16, 0)));
    stream.destroy();
    assert.throws(() => stream.xor(data), { code: 'ERR_DESTROYED' });
    assert.throws(() => ctrStream(key, filled(12, 0)), WRONG_SIZE);
  });
});
