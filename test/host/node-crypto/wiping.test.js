// However an object of the adapter ends, neither its key nor its data stays behind.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded, toHex } from '../../support/bytes.js';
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
    const final = (it) => [it.final(), ...(/cm$|poly/.test(name) ? [it.getAuthTag()] : [])];
    const destroy = (it) => void it.destroy();
    for (const count of isOneUnit ? [1] : [1, 2]) {
      for (const end of [final, destroy]) {
        assert.deepEqual(await findResidue(encrypting(name, ivLength, count, end)), [], `${end}`);
      }
    }
  });
}

test('an HMAC and the KDFs leave nothing behind', async () => {
  function scenario(seed) {
    const bytes = seeded(seed).bytes(20);
    const secret = toHex(bytes);
    const results = [
      adapter.createHmac('sha256', secret).update(secret).digest(),
      adapter.createHmac('sha512', secret).update(secret).update(secret).digest(),
      adapter.pbkdf2Sync(secret, 'salt', 2, 32, 'sha256'),
      new Uint8Array(adapter.hkdfSync('sha256', secret, 'salt', 'info', 32)),
    ];
    return { own: [bytes, ...results] };
  }
  assert.deepEqual(await findResidue(scenario), []);
});

test('control: a cipher that is not ended is found', async () => {
  assert.notDeepEqual(await findResidue(encrypting('aes-256-gcm', 12, 1, () => [])), []);
});
