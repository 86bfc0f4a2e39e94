import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { test } from 'node:test';
import { inspect, promisify } from 'node:util';
import adapter from 'fleetcipher/compat/node-crypto';
import { seeded } from '../../support/bytes.js';

const { createSecretKey, KeyObject } = adapter;
const bytes = seeded('key objects').bytes(32);

test('a KeyObject is a key wherever Node takes one, as often as it is used', () => {
  const given = Buffer.from(bytes);
  const key = createSecretKey(given);
  given.fill(0);
  key.export().fill(0);
  const uses = (library, secret) => [
    library.createHmac('sha256', secret).update('data').digest(),
    library.createCipheriv('aes-256-ecb', secret, null).final(),
    library.hkdfSync('sha256', secret, 'salt', 'info', 8),
  ];
  assert.deepEqual(uses(adapter, key), uses(crypto, bytes));
  assert.ok(key instanceof KeyObject && !(bytes instanceof KeyObject));
  assert.deepEqual([key.type, key.symmetricKeySize], ['secret', 32]);
  assert.throws(() => new KeyObject('secret', bytes), TypeError);
});

test('a KeyObject compares by its bytes, and prints none of them', () => {
  const key = createSecretKey(bytes);
  assert.ok(key.equals(createSecretKey(bytes)) && key.equals(crypto.createSecretKey(bytes)));
  assert.ok(!key.equals(createSecretKey(bytes.subarray(1))));
  assert.ok(!key.equals(crypto.generateKeyPairSync('ed25519').publicKey));
  assert.doesNotMatch(`${inspect(key, { showHidden: true })} ${JSON.stringify(key)} ${key}`, /\d/);
});

test('generated keys differ', async () => {
  const args = ['aes', { length: 128 }];
  const key = await promisify(adapter.generateKey)(...args);
  assert.equal(key.symmetricKeySize, 16);
  assert.ok(!key.equals(adapter.generateKeySync(...args)));
});

test('the public-key functions exist and refuse, and a key in PEM never becomes a secret', () => {
  const UNSUPPORTED = { code: 'ERR_UNSUPPORTED', message: /public-key/ };
  for (const name of [
    'createPublicKey',
    'createPrivateKey',
    'createSign',
    'verify',
    'createECDH',
  ]) {
    assert.throws(() => adapter[name]('sha256'), { ...UNSUPPORTED, message: RegExp(`^${name} `) });
  }
  const pem = crypto
    .generateKeyPairSync('ed25519')
    .publicKey.export({ type: 'spki', format: 'pem' });
  for (const saved of [pem, `\ufeffOur key\r\n${pem}`, Buffer.from(pem)]) {
    assert.throws(() => createSecretKey(saved), UNSUPPORTED);
  }
  assert.equal(createSecretKey('-----BEGIN').symmetricKeySize, 10);
});
