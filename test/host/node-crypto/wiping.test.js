// However an object of the adapter ends, neither its key nor its data stays behind.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { concat, seeded, toHex } from '../../support/bytes.js';
import { findResidue } from '../wiping/residue.js';

const adapter = await import('fleetcipher/compat/node-crypto');

const CIPHERS = [
  ['aes-256-gcm', 12],
  ['aes-256-gcm', 16],
  ['chacha20-poly1305', 12],
  ['aes-256-cbc', 16],
  ['aes-256-ctr', 16],
  ['chacha20', 16],
  ['aes-256-ccm', 12, 'once'],
  ['aes-256-gcm-siv', 12, 'once'],
  ['aes-128-xts', 16, 'once'],
  ['aes256-wrap', 8, 'once'],
];

/** Encrypts text in `count` pieces under a key in hex, and leaves the cipher to `end`. */
const encrypting = (name, ivLength, count, end) => (seed) => {
  const random = seeded(seed);
  const [key, data] = [random.bytes(32), random.bytes(20)];
  const options = { encoding: 'hex', authTagLength: 16 };
  const cipher = adapter.createCipheriv(name, toHex(key), Buffer.alloc(ivLength), options);
  const known = Array.from({ length: count }, () => cipher.update(toHex(data)));
  return { own: [key, data], known: [...known, ...(end(cipher, name) ?? [])] };
};

for (const [name, ivLength, isOneUnit] of CIPHERS) {
  test(`${name} with an IV of ${ivLength} bytes leaves nothing behind`, async () => {
    const final = (it) => [it.final(), ...(/cm$|siv|poly/.test(name) ? [it.getAuthTag()] : [])];
    const destroy = (it) => void it.destroy();
    for (const count of isOneUnit ? [1] : [1, 2]) {
      for (const end of [final, destroy]) {
        assert.deepEqual(await findResidue(encrypting(name, ivLength, count, end)), [], `${end}`);
      }
    }
  });
}

const COSTS = { memory: 8, passes: 1, parallelism: 1, tagLength: 32 };

test('an HMAC and the KDFs leave nothing behind', async () => {
  function scenario(seed) {
    const bytes = seeded(seed).bytes(20);
    const secret = toHex(bytes);
    const results = [
      adapter.createHmac('sha256', secret).update(secret).digest(),
      adapter.createHmac('sha512', secret).update(secret).update(secret).digest(),
      adapter.createHmac('sha1', secret).update(bytes).update(secret.repeat(60)).digest(),
      adapter.pbkdf2Sync(secret, 'salt', 2, 32, 'sha256'),
      adapter.argon2Sync('argon2id', { ...COSTS, message: secret, nonce: 'eight by', secret }),
      new Uint8Array(adapter.hkdfSync('sha256', secret, 'salt', 'info', 32)),
    ];
    return { own: [bytes, ...results] };
  }
  assert.deepEqual(await findResidue(scenario), []);
});

test('a decipher that gives text leaves nothing behind', async () => {
  function scenario(seed) {
    const [key, data] = [32, 40].map(seeded(seed).bytes);
    const args = ['aes-256-cbc', key, Buffer.alloc(16)];
    const cipher = adapter.createCipheriv(...args);
    const pieces = [cipher.update(data), cipher.final()];
    const sealed = concat(...pieces);
    for (const cut of [[sealed], pieces]) {
      const decipher = adapter.createDecipheriv(...args);
      const texts = [...cut.map((it) => decipher.update(it, null, 'hex')), decipher.final('hex')];
      assert.equal(texts.join(''), toHex(data));
    }
    return { own: [key, data], known: [...pieces, sealed] };
  }
  assert.deepEqual(await findResidue(scenario), []);
});

test('control: a cipher that is not ended is found', async () => {
  assert.notDeepEqual(await findResidue(encrypting('aes-256-gcm', 12, 1, () => [])), []);
});
