// The published cases.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { polyval } from 'fleetcipher/_polyval';
import * as aes from 'fleetcipher/aes';
import { FF1 } from 'fleetcipher/ff1';
import { equalBytes } from 'fleetcipher/utils';
import { assertBytes, concat, hex } from '../../support/bytes.js';
import { testVectors } from '../../support/vectors.js';

const FORGED = { code: 'ERR_AUTHENTICATION' };
const UNPADDED = { disablePadding: true };

function check(cipher, { plaintext, valid }, sealed) {
  if (valid === false) return assert.throws(() => cipher.decrypt(sealed), FORGED);
  assertBytes(cipher.encrypt(hex(plaintext)), sealed);
  assertBytes(cipher.decrypt(sealed), hex(plaintext));
}

const PLAIN_MODES = {
  'aes-ecb': (key) => aes.ecb(key, UNPADDED),
  'aes-cbc': (key, iv) => aes.cbc(key, iv, UNPADDED),
  'aes-cfb128': aes.cfb,
  'aes-cfb8': aes.cfb8,
  'aes-ofb': aes.ofb,
  'aes-ctr': aes.ctr,
  'aes-kw': (key) => aes.aeskw(key),
  'aes-kwp': (key) => aes.aeskwp(key),
};
for (const [name, make] of Object.entries(PLAIN_MODES)) {
  testVectors(name, (v) => check(make(hex(v.key), hex(v.nonce ?? '')), v, hex(v.ciphertext)));
}

testVectors('aes-xts', (v) => {
  const cipher = aes.xts(hex(v.key), hex(v.tweak));
  const half = v.key.length / 2;
  if (v.key.slice(0, half) !== v.key.slice(half)) return check(cipher, v, hex(v.ciphertext));
  assert.throws(() => cipher.encrypt(hex(v.plaintext)), { code: 'ERR_INVALID_ARGUMENT' });
  assertBytes(cipher.decrypt(hex(v.ciphertext)), hex(v.plaintext));
});

testVectors('aes-gcm', (v) => {
  const options = { tagLength: v.tag.length / 2, allowShortTag: true };
  const make = () => aes.gcm(hex(v.key), hex(v.nonce), hex(v.aad), options);
  if (v.nonce.length === 2) assert.throws(make, { code: 'ERR_INVALID_ARGUMENT' });
  else check(make(), v, hex(v.ciphertext + v.tag));
});

for (const [name, cipher] of [
  ['aes-gcm-siv', aes.gcmsiv],
  ['xaes-256-gcm', aes.xaes256gcm],
]) {
  testVectors(name, (v) =>
    check(cipher(hex(v.key), hex(v.nonce), hex(v.aad)), v, hex(v.ciphertext + v.tag)),
  );
}

testVectors('xaes-256-gcm-accumulated', ({ iterations, output }) => {
  // An iteration reads a key, a nonce and two strings of up to 255 bytes, each after its length.
  const source = createHash('shake128', { outputLength: 568 * iterations }).digest();
  const sink = createHash('shake128', { outputLength: 32 });
  let at = 0;
  const read = (length) => {
    at += length;
    return source.subarray(at - length, at);
  };
  for (let i = 0; i < iterations; i++) {
    const [key, nonce] = [read(32), read(24)];
    const [plaintext, aad] = [read(read(1)[0]), read(read(1)[0])];
    sink.update(aes.xaes256gcm(key, nonce, aad).encrypt(plaintext));
  }
  assert.equal(sink.digest('hex'), output);
});

testVectors('aes-siv', (v) => {
  const strings = [...v.aadList, ...(v.nonce ? [v.nonce] : [])].map(hex);
  check(aes.aessiv(hex(v.key), ...strings), v, concat(hex(v.tag), hex(v.ciphertext)));
});

testVectors('aes-cmac', (v) => {
  const tag = aes.cmac(hex(v.message), hex(v.key)).subarray(0, v.tag.length / 2);
  assert.equal(equalBytes(tag, hex(v.tag)), v.valid !== false);
});

testVectors('polyval', (v) => assertBytes(polyval(hex(v.message), hex(v.key)), hex(v.tag)));

const GENERATORS = { 128: aes.rngAesCtrDrbg128, 256: aes.rngAesCtrDrbg256 };
// AES-192 has no export of its own.
const Generator = aes.rngAesCtrDrbg128(new Uint8Array(32)).constructor;

testVectors('aes-ctr-drbg', (v) => {
  const seeds = [hex(v.entropy), hex(v.personalization)];
  const generator = GENERATORS[v.keyBits]?.(...seeds) ?? new Generator(24, ...seeds);
  if (v.reseedEntropy) generator.addEntropy(hex(v.reseedEntropy), hex(v.reseedAdditional));
  const output = hex(v.output);
  generator.randomBytes(output.length, hex(v.additional1));
  assertBytes(generator.randomBytes(output.length, hex(v.additional2)), output);
});

testVectors('aes-ff1', (v) => {
  const cipher = FF1(v.radix, hex(v.key), hex(v.tweak));
  assert.deepEqual(cipher.encrypt(v.plaintextDigits), v.ciphertextDigits);
  assert.deepEqual(cipher.decrypt(v.ciphertextDigits), v.plaintextDigits);
});
