// The three variants of Argon2. What they share with the other KDFs is in password.test.js.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as noble from '@noble/hashes/argon2.js';
import * as kdf from 'fleetcipher/kdf';
import { load } from '../../oracles/index.js';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';

const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;

const [ours, theirs] = [{ ...kdf }, { ...noble }];
const random = seeded('argon2');
const [password, salt] = [random.bytes(11), random.bytes(16)];

const RFC_9106 = {
  argon2d: '512b391b6f1162975371d30919734294f868e3be3984f3c1a13a4db9fabe4acb',
  argon2i: 'c814d9d1dc7f37aa13f0d77f2494bda1c8de6b016dd388d29952a4c4672b6ce8',
  argon2id: '0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659',
};

for (const [name, answer] of Object.entries(RFC_9106)) {
  const forms = [ours[name], ours[`${name}Async`]];

  test(`${name} gives the answer of RFC 9106, section 5`, async () => {
    const filled = (length, byte) => new Uint8Array(length).fill(byte);
    const options = { t: 3, m: 32, p: 4, key: filled(8, 3), personalization: filled(12, 4) };
    for (const form of forms) {
      assert.equal(toHex(await form(filled(32, 1), filled(16, 2), options)), answer);
    }
  });

  test(`${name} agrees with @noble/hashes on the options that libsodium lacks`, async () => {
    for (const more of [
      { p: 3, dkLen: 4 },
      { p: 19, m: 200 },
      { version: 0x10 },
      { key: 'pepper', personalization: random.bytes(33) },
      ...[63, 64, 65, 96, 97].map((dkLen) => ({ m: 8, t: 1, dkLen })),
      // Large enough for the lanes to run side by side, and for two blocks of addresses.
      { p: 3, m: 2100, t: 2 },
    ]) {
      const options = { m: 50, ...more };
      const expected = theirs[name](password, salt, options);
      for (const form of forms) {
        assertBytes(await form(password, salt, options), expected, JSON.stringify(more));
      }
    }
  });
}

test('Argon2id and Argon2i agree with libsodium', () => {
  for (const [derive, kind, leastPasses] of [
    [kdf.argon2id, sodium.crypto_pwhash_ALG_ARGON2ID13, 1],
    [kdf.argon2i, sodium.crypto_pwhash_ALG_ARGON2I13, 3],
  ]) {
    for (let i = 0; i < 8; i++) {
      const [t, m] = [leastPasses + random.below(3), 8 + random.below(600)];
      const dkLen = 16 + random.below(100);
      const expected = sodium.crypto_pwhash(dkLen, password, salt, t, 1024 * m, kind);
      assertBytes(derive(password, salt, { t, m, dkLen }), expected, `t ${t}, m ${m}`);
    }
  }
});
