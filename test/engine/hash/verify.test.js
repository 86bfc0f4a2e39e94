import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { describe, test } from 'node:test';
import { blake2b, sha1, sha224, sha256, sha384, sha512, verifyHmac } from 'fleetcipher/hash';
import { seeded, withBitFlipped } from '../../support/bytes.js';

const [key, body] = ['sécret', '{"amount":"9 €"}'];
const FORMS = ['hex', 'base64', 'base64url'];

describe('verifyHmac', () => {
  const hashes = { sha1, sha224, sha256, sha384, sha512, blake2b512: blake2b };
  for (const [name, hash] of Object.entries(hashes)) {
    test(`takes node:crypto's ${name} in every form, and nothing near it`, () => {
      const tag = createHmac(name, key).update(body).digest();
      const formsOf = (bytes) => [bytes, ...FORMS.map((it) => Buffer.from(bytes).toString(it))];
      for (const signature of [...formsOf(tag), tag.toString('hex').toUpperCase()]) {
        assert.equal(verifyHmac(hash, key, body, signature), true);
        assert.equal(verifyHmac(hash, Buffer.from(key), Buffer.from(body), signature), true);
        assert.equal(verifyHmac(hash, key, `${body} `, signature), false);
        assert.equal(verifyHmac(hash, `${key} `, body, signature), false);
      }
      const wrong = Array.from(tag, (_, i) => [withBitFlipped(tag, 8 * i), tag.subarray(0, i)]);
      for (const signature of [...wrong.flat(), Buffer.concat([tag, tag])].flatMap(formsOf)) {
        assert.equal(verifyHmac(hash, key, body, signature), false);
      }
    });
  }

  test('a missing or malformed signature gives false', () => {
    const hex = createHmac('sha256', key).update(body).digest('hex');
    for (const signature of [undefined, null, '', 0, true, {}, [hex], `${hex}0`, `x${hex}`]) {
      assert.equal(verifyHmac(sha256, key, body, signature), false);
    }
    const { below } = seeded('signatures');
    const alphabet = [...'0aF+/-_= \n%é😀'];
    for (let i = 0; i < 2000; i++) {
      const text = Array.from({ length: below(70) }, () => alphabet[below(1 + (i % 13))]).join('');
      assert.equal(verifyHmac(sha256, key, body, text), false);
    }
  });

  test('an empty or missing key, and a parsed body, are refused whatever the signature', () => {
    const refusal = (message) => ({ code: 'ERR_INVALID_ARGUMENT', message });
    const signature = createHmac('sha256', '').update(body).digest('hex');
    for (const empty of ['', new Uint8Array(0), undefined]) {
      assert.throws(() => verifyHmac(sha256, empty, body, signature), refusal(/^"key"/));
    }
    assert.throws(() => verifyHmac(sha256, key, JSON.parse(body)), refusal(/as it was sent/));
  });
});
