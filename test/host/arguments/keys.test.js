// Nothing runs under a key other than the one that was given, and `seal` under none of zeros.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as main from 'fleetcipher';
import { aegis256 } from 'fleetcipher/aegis';
import { aeskw, aessiv, cbc, gcm, xts } from 'fleetcipher/aes';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { BinaryFF1 } from 'fleetcipher/ff1';
import { managedNonce, wrapCipher } from 'fleetcipher/utils';
import * as web from 'fleetcipher/webcrypto';
import { assertBytes, filled, seeded, withBitFlipped } from '../../support/bytes.js';

const [given, other, iv, data] = [32, 32, 16, 32].map(seeded('keys').bytes);
const CHANGED = { code: 'ERR_INPUT_CHANGED' };

const CIPHERS = {
  gcm: (key) => gcm(key, iv.subarray(4)),
  aegis256: (key) => aegis256(key, other),
  aessiv: (key) => aessiv(key, iv),
  cbc: (key) => cbc(key, iv),
  xts: (key) => xts(key, iv),
  aeskw,
  BinaryFF1,
  managedNonce: managedNonce(xchacha20poly1305),
  wrapCipher: wrapCipher({ blockSize: 8 }, (key) => ({
    encrypt: (text) => aeskw(key).encrypt(text),
    decrypt: (text) => aeskw(key).decrypt(text),
  })),
  "webcrypto's gcm": (key) => web.gcm(key, iv),
  "webcrypto's managedNonce": web.managedNonce(web.cbc),
};

for (const [name, make] of Object.entries(CIPHERS)) {
  test(`${name} refuses a key that was wiped or overwritten since`, async () => {
    const sealed = await make(given).encrypt(data);
    for (const replacement of [filled(32, 0), other]) {
      for (const method of Object.keys(make(given)).filter((it) => /crypt(Async)?$/.test(it))) {
        const key = given.slice();
        const cipher = make(key);
        key.set(replacement);
        await assert.rejects(async () => cipher[method](sealed), CHANGED, method);
      }
    }
  });
}

test('a change of any bit shows, and the refusal does not use up the nonce', () => {
  const key = given.slice();
  const cipher = gcm(key, iv);
  for (let bit = 0; bit < 256; bit++) {
    key.set(withBitFlipped(given, bit));
    assert.throws(() => cipher.encrypt(data), CHANGED);
  }
  key.set(given);
  assertBytes(cipher.encrypt(data), gcm(given, iv).encrypt(data));
});

test('seal refuses a key of zeros, and open still reads what was sealed under one', async () => {
  const zeros = filled(32, 0);
  const refusal = { code: 'ERR_INVALID_ARGUMENT', message: /only zeros/ };
  assert.throws(() => main.seal(zeros, data), refusal);
  assert.throws(() => main.sealMany(zeros, Array(20).fill(data)), refusal);
  await assert.rejects(main.sealAsync(zeros, data), refusal);
  const stored = managedNonce(xchacha20poly1305)(zeros).encrypt(data);
  assertBytes(main.open(zeros, stored), data);
  assertBytes(main.openMany(zeros, [stored])[0], data);
  assertBytes(await main.openAsync(zeros, stored), data);
  const nearly = withBitFlipped(zeros, 255);
  assertBytes(main.open(nearly, main.seal(nearly, data)), data);
});
