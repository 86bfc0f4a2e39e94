// A browser compiles hot code anew, and can get that wrong. So each result is made many times.

import { test } from 'node:test';
import * as aegis from 'fleetcipher/aegis';
import * as aes from 'fleetcipher/aes';
import * as chacha from 'fleetcipher/chacha';
import { blake2b, hmac, sha256, sha512 } from 'fleetcipher/hash';
import { argon2id, hkdf, pbkdf2, scrypt } from 'fleetcipher/kdf';
import { xsalsa20poly1305 } from 'fleetcipher/salsa';
import { assertBytes, seeded } from '../../support/bytes.js';

globalThis.FLEETCIPHER_ENGINE = 'js';

const [key, data] = [32, 1001].map(seeded('hot').bytes);
const ciphers = [
  chacha.xchacha20poly1305,
  chacha.chacha20poly1305orig,
  xsalsa20poly1305,
  aegis.aegis256,
  aes.gcm,
  aes.gcmsiv,
  aes.ccm,
  aes.ctr,
  aes.cbc,
  aes.ofb,
];
const WORK = [
  ...ciphers.map((cipher) => () => cipher(key, key.subarray(0, cipher.nonceLength)).encrypt(data)),
  () => aes.aessiv(key).encrypt(data),
  () => aes.aeskwp(key).encrypt(data.subarray(0, 50), new Uint8Array(99).subarray(9)),
  () => hmac(sha512, key, data),
  () => blake2b(data),
  () => hkdf(sha256, key, key, key, 1000),
  () => pbkdf2(sha256, key, key, { c: 1, dkLen: 1000 }),
  () => scrypt(key, key, { N: 16, r: 8, p: 1 }),
  () => argon2id(key, key, { t: 1, m: 16, dkLen: 200 }),
];

for (const [index, work] of WORK.entries()) {
  test(`${index}: ${work}`, async () => {
    const first = work();
    for (let turn = 1; turn <= 150; turn++) {
      assertBytes(work(), first, `turn ${turn}`);
      // The compiler works on another thread.
      if (turn % 15 === 0) await new Promise((wake) => setTimeout(wake, 5));
    }
  });
}
