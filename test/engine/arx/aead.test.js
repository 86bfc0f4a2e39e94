import assert from 'node:assert/strict';
import { test } from 'node:test';
import { generateKey, open, seal } from 'fleetcipher';
import { managedNonce } from 'fleetcipher/utils';
import { testAeadShape } from '../../support/aead.js';
import {
  assertBytes,
  atOffset,
  filled,
  range,
  seeded,
  withBitFlipped,
} from '../../support/bytes.js';
import { noble, ours, SEALERS } from './ciphers.js';

const MiB = 2 ** 20;
const pool = seeded('pool').bytes(MiB + 4096);

for (const [name, sealers] of Object.entries(SEALERS)) {
  const cipher = ours[name];
  const isSecretbox = name === 'xsalsa20poly1305';
  const keepsOutput = name.endsWith('chacha20poly1305');
  testAeadShape(name, cipher, { tagFirst: isSecretbox, keepsOutput });

  function compare(length, aadLength, withNoble = name in noble) {
    const part = (at, size) => pool.subarray(at + (length % 1000), at + (length % 1000) + size);
    const [key, nonce, data] = [part(0, 32), part(32, cipher.nonceLength), part(64, length)];
    const aad = isSecretbox ? undefined : part(99, aadLength);
    const sealed = cipher(key, nonce, aad).encrypt(data);
    for (const [peer, sealer] of Object.entries(sealers)) {
      assertBytes(sealed, sealer(key, nonce, data, aad), `${peer}, AAD of ${aadLength}`);
    }
    if (withNoble) assertBytes(sealed, noble[name](key, nonce, aad).encrypt(data), 'noble');
    const inPlace = atOffset(sealed, length % 4);
    assertBytes(cipher(key, nonce, aad).decrypt(inPlace, inPlace), data);
  }

  test(`${name}: every length to 2,100 agrees with other libraries`, () => {
    for (const length of range(0, 2101)) compare(length, length % 67);
  });

  test(`${name}: so do long messages and long AAD`, () => {
    const random = seeded(name);
    for (let i = 0; i < 30; i++) compare(random.below(2 ** (12 + (i % 6))), random.below(3000));
    for (const length of [65_535, 65_536, 66_496, 66_497, 131_072, random.below(MiB), MiB])
      compare(length, 0, false);
    for (const length of [0, 100, 70_000]) compare(length, 140_001, false);
  });
}

test('secretbox puts its result where noble does in an output 32 bytes longer than the input', () => {
  const [key, nonce, data] = [pool.subarray(0, 32), pool.subarray(32, 56), pool.slice(64, 164)];
  const run = (library, method, input) => {
    const output = new Uint8Array(input.length + 32);
    const result = library.secretbox(key, nonce)[method](input, output);
    assert.equal(result.buffer, output.buffer);
    return [result.byteOffset, result, output];
  };
  const sealed = run(ours, 'seal', data);
  assert.deepEqual(sealed, run(noble, 'seal', data));
  assert.deepEqual(run(ours, 'open', sealed[1]), run(noble, 'open', sealed[1]));
});

test('the Poly1305 AEADs say exactly "invalid tag"', () => {
  for (const name of Object.keys(SEALERS)) {
    const cipher = ours[name](filled(32, 1), filled(ours[name].nonceLength, 2));
    for (const length of [3, 40])
      assert.throws(() => cipher.decrypt(filled(length, 3)), { message: 'invalid tag' });
  }
});

test('seal and open are managedNonce(xchacha20poly1305)', () => {
  const [key, aad] = [generateKey(), filled(5, 1)];
  const theirs = managedNonce(noble.xchacha20poly1305)(key, aad);
  for (const length of [0, 1, 64, 5000, 100_000]) {
    const data = pool.subarray(0, length);
    const sealed = seal(key, data, aad);
    assert.equal(sealed.buffer.byteLength, length + 40);
    assertBytes(theirs.decrypt(sealed), data);
    assertBytes(open(key, Buffer.from(theirs.encrypt(data)), aad), data);
    assert.notDeepEqual(seal(key, data, aad).subarray(0, 24), sealed.subarray(0, 24));
  }
  assert.notDeepEqual(generateKey(), key);
});

test('open refuses anything but what seal made', () => {
  const key = generateKey();
  const sealed = seal(key, filled(3, 1));
  const forged = { code: 'ERR_AUTHENTICATION' };
  for (const at of range(0, sealed.length)) {
    assert.throws(() => open(key, sealed.subarray(0, at)), forged);
    assert.throws(() => open(key, withBitFlipped(sealed, 8 * at)), forged);
  }
  assert.throws(() => open(key, sealed, filled(1, 0)), forged);
  assert.throws(() => open(generateKey(), sealed), forged);
  assert.throws(() => open(key.subarray(1), sealed), { name: 'RangeError' });
  assert.throws(() => seal(key, 'text'), { name: 'TypeError', code: 'ERR_INVALID_ARGUMENT' });
});
