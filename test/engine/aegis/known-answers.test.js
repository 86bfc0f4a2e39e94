import assert from 'node:assert/strict';
import { test } from 'node:test';
import { aegis } from '../../support/aegis.js';
import { assertBytes, concat, hex, range, toHex } from '../../support/bytes.js';
import { testVectors } from '../../support/vectors.js';

for (const variant of ['128l', '128x2', '128x4', '256', '256x2', '256x4']) {
  testVectors(`aegis-${variant}`, (vector) => {
    const options = { tagLength: vector.tag.length / 2 };
    const [key, nonce, aad] = [vector.key, vector.nonce, vector.aad].map(hex);
    const cipher = aegis[`aegis${variant}`](key, nonce, aad, options);
    const sealed = hex(vector.ciphertext + vector.tag);
    if (!vector.valid) {
      assert.throws(() => cipher.decrypt(sealed), { code: 'ERR_AUTHENTICATION' });
      return;
    }
    assertBytes(cipher.encrypt(hex(vector.plaintext)), sealed);
    assertBytes(cipher.decrypt(sealed), hex(vector.plaintext));
  });
}

testVectors('aegismac', (vector) => {
  const { mac, verifyMac } = aegis[`aegis${vector.variant.toLowerCase()}`];
  const [message, tag, key, nonce] = [vector.message, vector.tag, vector.key, vector.nonce].map(
    hex,
  );
  assertBytes(mac(message, key, nonce, { tagLength: tag.length }), tag);
  assert.ok(verifyMac(message, tag, key, nonce, { tagLength: tag.length }));
});

const counting = (start, length) => Uint8Array.from(range(start, start + length));

/** The key and the nonce of most examples in the specification, draft-irtf-cfrg-aegis-aead-18. */
const sparse = (length) => ['1001', '100002'].map((start) => hex(start.padEnd(2 * length, '0')));

test('AEGIS-128L and AEGIS-256: test vector 5 of the specification', () => {
  for (const [name, tag] of [
    ['aegis128l', '7542a745733014f9474417b337399507'],
    ['aegis256', 'ab8a7d53fd0e98d727accca94925e128'],
  ]) {
    const cipher = aegis[name](...sparse(aegis[name].nonceLength), counting(0, 42));
    const sealed = cipher.encryptDetached(counting(16, 40));
    assert.equal(toHex(sealed.tag), tag);
    assertBytes(cipher.decrypt(concat(sealed.ciphertext, sealed.tag)), counting(16, 40));
  }
});

test('the parallel variants: test vector 2 of the specification', () => {
  const data = hex('04050607'.repeat(30));
  for (const [name, tag] of [
    ['aegis128x2', '1aebc200804f405cab637f2adebb6d77'],
    ['aegis128x4', '0e56ab94e2e85db80f9d54010caabfb4'],
    ['aegis256x2', '635d391828520bf1512763f0c8f5cdbd'],
    ['aegis256x4', 'b63b611b13975e2f3dc3cb6c2397bfcd'],
  ]) {
    const { nonceLength: length } = aegis[name];
    const cipher = aegis[name](counting(0, length), counting(16, length), hex('0102030401020304'));
    const sealed = cipher.encryptDetached(data);
    assert.equal(toHex(sealed.tag), tag);
    assertBytes(cipher.decrypt(concat(sealed.ciphertext, sealed.tag)), data);
  }
});

test('AEGISMAC: the test vectors of the specification', () => {
  for (const [name, tag] of [
    ['aegis128l', 'd3f09b2842ad301687d6902c921d7818'],
    ['aegis128x2', '6873ee34e6b5c59143b6d35c5e4f2c6e'],
    ['aegis128x4', '26fdc76f41b1da7aec7779f6e964beae8904e662f05aca8345ae3befb357412a'],
    ['aegis256', 'a5c906ede3d69545c11e20afa360b221f936e946ed2dba3d7c75ad6dc2784126'],
    ['aegis256x2', 'fb319cb6dd728a764606fb14d37f2a5e'],
    ['aegis256x4', 'a51f9bc5beae60cce77f0dbc60761edd'],
  ]) {
    const { mac, nonceLength } = aegis[name];
    const options = { tagLength: tag.length / 2 };
    assert.equal(toHex(mac(counting(0, 35), ...sparse(nonceLength), options)), tag);
  }
});
