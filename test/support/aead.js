// The behaviour that every AEAD with a nonce shares.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { runInNewContext } from 'node:vm';
import {
  assertBytes,
  atOffset,
  concat,
  detachedBytes,
  filled,
  seeded,
  withBitFlipped,
} from './bytes.js';

const FORGED = { code: 'ERR_AUTHENTICATION', name: 'Error' };
const WRONG_TYPE = { code: 'ERR_INVALID_ARGUMENT', name: 'TypeError' };
const WRONG_SIZE = { code: 'ERR_INVALID_ARGUMENT', name: 'RangeError' };
const DETACHED = { code: 'ERR_BUFFER_DETACHED' };

/** One length for each way into an engine: through the frame, by address, and in slices. */
const LENGTHS = [0, 1, 64, 333, 3001, 70_001];

/**
 * Tests everything but the values that `cipher` computes.
 * `keepsOutput` says that a forgery leaves the output untouched rather than zeroed.
 */
export function testAeadShape(
  name,
  cipher,
  { keyLength = 32, tagFirst, keepsOutput, lengths = LENGTHS } = {},
) {
  const random = seeded(name);
  const { tagLength, nonceLength } = cipher;
  const key = random.bytes(keyLength);
  const nonce = random.bytes(nonceLength);
  const aad = cipher.withAAD ? random.bytes(21) : undefined;
  const make = () => cipher(key, nonce, aad);
  const messages = lengths.map((length) => {
    const data = random.bytes(length);
    return { data, sealed: make().encrypt(data) };
  });
  const short = { data: random.bytes(40) };
  short.sealed = make().encrypt(short.data);

  describe(`${name}: the cipher shape`, () => {
    test('results are plain arrays that own their buffer', () => {
      for (const { data, sealed } of messages) {
        const opened = cipher(Buffer.from(key), Buffer.from(nonce), aad).decrypt(
          Buffer.from(sealed),
        );
        assertBytes(opened, data);
        for (const result of [sealed, opened]) {
          assert.equal(result.constructor, Uint8Array);
          assert.equal(result.buffer.byteLength, result.length);
        }
      }
    });

    test('any offset, an oversized output, shared memory and another realm', () => {
      for (const [i, { data, sealed }] of messages.entries()) {
        const output = Buffer.alloc(sealed.length + 8, 7).subarray(1 + (i % 3));
        const result = make().encrypt(atOffset(data, i % 4), output);
        assertBytes(result, sealed);
        assert.equal(result.constructor, Uint8Array);
        assertBytes(output, concat(sealed, filled(output.length - sealed.length, 7)));
        const shared = new Uint8Array(new SharedArrayBuffer(data.length));
        assertBytes(make().decrypt(atOffset(sealed, 3), shared), data);
      }
      const foreign = runInNewContext('(bytes) => new Uint8Array(bytes)');
      assertBytes(
        cipher(foreign(key), foreign(nonce), aad).encrypt(foreign(short.data)),
        short.sealed,
      );
    });

    test('in place, and overlapping either way', () => {
      for (const { data, sealed } of messages) {
        for (const shift of [0, -1, 1, -tagLength, tagLength, 70]) {
          const memory = new Uint8Array(sealed.length + 200);
          const at = (start, length) => memory.subarray(100 + start, 100 + start + length);
          at(0, data.length).set(data);
          assertBytes(
            make().encrypt(at(0, data.length), at(shift, sealed.length)),
            sealed,
            `${shift}`,
          );
          at(0, sealed.length).set(sealed);
          assertBytes(
            make().decrypt(at(0, sealed.length), at(shift, data.length)),
            data,
            `${shift}`,
          );
        }
      }
    });

    test('detached tags', () => {
      for (const { data, sealed } of messages) {
        const { ciphertext, tag } = make().encryptDetached(data);
        assertBytes(tagFirst ? concat(tag, ciphertext) : concat(ciphertext, tag), sealed);
        assert.throws(() => make().decryptDetached(ciphertext, tag.subarray(1)), WRONG_SIZE);
        assert.throws(() => make().decryptDetached(ciphertext), WRONG_TYPE);
        assert.throws(() => make().decryptDetached(ciphertext, withBitFlipped(tag, 9)), FORGED);
        assertBytes(make().decryptDetached(ciphertext, tag, ciphertext), data);
      }
    });

    test('withKey copies the key, serves many messages, and can be destroyed', () => {
      const copy = key.slice();
      const { encrypt, decrypt, destroy } = cipher.withKey(copy);
      copy.fill(0);
      for (const { data, sealed } of messages) {
        assertBytes(encrypt(nonce, data, { aad }), sealed);
        assertBytes(decrypt(nonce, sealed, { aad, output: new Uint8Array(data.length + 1) }), data);
      }
      assert.throws(() => encrypt(short.data, nonce), WRONG_SIZE);
      assert.throws(() => encrypt(nonce, short.data, key), WRONG_TYPE);
      assert.throws(() => encrypt(nonce, short.data, { AAD: key }), WRONG_TYPE);
      destroy();
      assert.throws(() => decrypt(nonce, short.sealed, { aad }), { code: 'ERR_DESTROYED' });
    });

    test('the factory copies the nonce, and works with new', () => {
      const earlyNonce = nonce.slice();
      const { encrypt, decrypt } = new cipher(key, earlyNonce, aad ?? null, null);
      earlyNonce.fill(0);
      assertBytes(encrypt(short.data, null), short.sealed);
      assertBytes(decrypt(short.sealed), short.data);
      assert.throws(() => encrypt(short.data), { code: 'ERR_CIPHER_ENCRYPT_TWICE' });
    });

    test('every flipped bit, every truncation and a wrong key, nonce or AAD is refused', () => {
      const { sealed } = short;
      for (let bit = 0; bit < 8 * sealed.length; bit++) {
        assert.throws(() => make().decrypt(withBitFlipped(sealed, bit)), FORGED);
      }
      for (let length = 0; length < sealed.length; length++) {
        assert.throws(() => make().decrypt(sealed.subarray(0, length)), FORGED);
      }
      assert.throws(() => cipher(withBitFlipped(key, 0), nonce, aad).decrypt(sealed), FORGED);
      assert.throws(() => cipher(key, withBitFlipped(nonce, 0), aad).decrypt(sealed), FORGED);
      if (aad) assert.throws(() => cipher(key, nonce).decrypt(sealed), FORGED);
    });

    test('a forgery leaves no plaintext', () => {
      for (const { data, sealed } of messages) {
        const forged = withBitFlipped(sealed, 8 * sealed.length - 1);
        const output = filled(data.length + 1, 7);
        assert.throws(() => make().decrypt(forged, output), FORGED);
        assertBytes(output, concat(filled(data.length, keepsOutput ? 7 : 0), filled(1, 7)));
        for (const shift of [0, 1]) {
          const memory = forged.slice();
          const inPlace = memory.subarray(shift, shift + data.length);
          assert.throws(() => make().decrypt(memory, inPlace), FORGED);
          if (keepsOutput) assertBytes(memory, forged);
          else assertBytes(inPlace, filled(data.length, 0));
        }
      }
    });

    test('bad arguments are named, and leave the output untouched', () => {
      const { data, sealed } = short;
      const output = filled(sealed.length, 7);
      const fake = Object.create(Uint8Array.prototype);
      for (const bad of ['secret', 5, [1], {}, fake, new ArrayBuffer(32), new Uint16Array(32)]) {
        const named = (argument) => ({
          ...WRONG_TYPE,
          message: new RegExp(`^"${argument}"(?!.*secret)`),
        });
        assert.throws(() => cipher(bad, nonce), named('key'));
        assert.throws(() => cipher(key, bad), named('nonce'));
        assert.throws(() => cipher(key, nonce, bad), named('aad'));
        assert.throws(() => make().encrypt(bad, output), named('data'));
        assert.throws(() => make().decrypt(sealed, bad), named('output'));
      }
      assert.throws(() => cipher(filled(keyLength + 1, 1), nonce), WRONG_SIZE);
      assert.throws(() => cipher(key, filled(1, 1)), WRONG_SIZE);
      assert.throws(() => cipher(key, nonce, aad, { tagLength: 33 }), WRONG_SIZE);
      assert.throws(() => cipher(key, nonce, aad, { taglength: tagLength }), WRONG_TYPE);
      assert.throws(() => cipher(key, nonce, aad, key), WRONG_TYPE);
      assert.throws(() => make().encrypt(data, output.subarray(1)), WRONG_SIZE);
      assert.throws(
        () => cipher(output.subarray(0, keyLength), nonce).encrypt(data, output),
        WRONG_SIZE,
      );
      if (aad)
        assert.throws(
          () => cipher(key, nonce, output.subarray(9)).encrypt(data, output),
          WRONG_SIZE,
        );
      else assert.throws(() => cipher(key, nonce, new Uint8Array(0)), WRONG_TYPE);
      assertBytes(output, filled(sealed.length, 7));
    });

    test('an output is refused if it shares even one byte with the key, and only then', () => {
      const { data, sealed } = short;
      const [outputAt, end] = [keyLength + 2, keyLength + 2 + sealed.length];
      for (const keyAt of [0, 2, 3, outputAt, outputAt + 1, end - 1, end, end + 1]) {
        const memory = new Uint8Array(end + 1 + keyLength);
        memory.set(key, keyAt);
        const before = memory.slice();
        const sealInto = (buffer) =>
          cipher(memory.subarray(keyAt, keyAt + keyLength), nonce, aad).encrypt(
            data,
            buffer.subarray(outputAt, end),
          );
        // The same offsets in another buffer are no overlap.
        assertBytes(sealInto(memory.slice()), sealed);
        if (keyAt + keyLength <= outputAt || keyAt >= end) assertBytes(sealInto(memory), sealed);
        else {
          assert.throws(() => sealInto(memory), WRONG_SIZE);
          assertBytes(memory, before);
        }
      }
    });

    test('detached buffers', () => {
      assert.throws(() => cipher(detachedBytes(keyLength), nonce), DETACHED);
      assert.throws(() => make().encrypt(detachedBytes(99)), DETACHED);
      assert.throws(() => make().encrypt(short.data, detachedBytes(99)), DETACHED);
      if (aad) assert.throws(() => cipher(key, nonce, detachedBytes(9)), DETACHED);
      const lost = key.slice();
      const late = cipher(lost, nonce);
      structuredClone(lost.buffer, { transfer: [lost.buffer] });
      assert.throws(() => late.encrypt(short.data), DETACHED);
    });
  });
}
