import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { xsalsa20poly1305 } from 'fleetcipher/salsa';
import { managedNonce } from 'fleetcipher/utils';
import { load } from '../../oracles/index.js';
import { assertBytes, filled, seeded } from '../../support/bytes.js';

const noble = {
  ...(await load('@noble/ciphers/utils.js')),
  ...(await load('@noble/ciphers/chacha.js')),
  ...(await load('@noble/ciphers/salsa.js')),
  aes: await load('@noble/ciphers/aes.js'),
  web: await load('@noble/ciphers/webcrypto.js'),
};
const random = seeded('managed');
const [key, aad, data] = [32, 9, 5000].map(random.bytes);
const fixed = (length) => filled(length, 9);

for (const [name, cipher, theirs, rest] of [
  ['chacha20poly1305', chacha20poly1305, noble.chacha20poly1305, [aad]],
  ['xsalsa20poly1305', xsalsa20poly1305, noble.xsalsa20poly1305, []],
  ['a padded cipher of another library', noble.aes.cbc, noble.aes.cbc, []],
  ['an asynchronous cipher of another library', noble.web.gcm, noble.web.gcm, [aad]],
]) {
  test(`managedNonce over ${name} gives noble's bytes`, async () => {
    const managed = managedNonce(cipher, fixed);
    const reference = noble.managedNonce(theirs, fixed);
    const { encrypt, decrypt } = managed(key, ...rest);
    const sealed = await encrypt(data);
    assertBytes(sealed, await reference(key, ...rest).encrypt(data));
    assertBytes(await decrypt(sealed), data);
    assert.deepEqual({ ...managed }, { ...reference });
  });
}

test('managedNonce makes a new nonce each time, and works in place and asynchronously', async () => {
  const cipher = managedNonce(chacha20poly1305)(key);
  assert.notDeepEqual(cipher.encrypt(data), cipher.encrypt(data));
  const memory = new Uint8Array(data.length + 28);
  memory.set(data);
  assertBytes(
    cipher.decrypt(cipher.encrypt(memory.subarray(0, data.length), memory), memory),
    data,
  );
  assertBytes(await cipher.decryptAsync(await cipher.encryptAsync(data)), data);
});

test('managedNonce refuses bad input', () => {
  for (const length of [0, 11, 12, 27, 28]) {
    assert.throws(() => managedNonce(chacha20poly1305)(key).decrypt(filled(length, 0)), {
      code: 'ERR_AUTHENTICATION',
    });
  }
  assert.throws(() => managedNonce(() => ({})), TypeError);
  assert.throws(
    () => managedNonce(chacha20poly1305, () => filled(11, 0))(key).encrypt(data),
    RangeError,
  );
  assert.throws(() => managedNonce(xsalsa20poly1305)(key, aad).encrypt(data), TypeError);
});
