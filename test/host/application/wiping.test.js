// Neither a ring nor a login leaves a key, a plaintext or a password behind.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixture, subkey } from '../../support/application.js';
import { seeded, toHex } from '../../support/bytes.js';
import { findResidue } from '../wiping/residue.js';

const { keyring } = await import('fleetcipher/keyring');
const { verifyPassword } = await import('fleetcipher/password');

const rotation = (end) => (seed) => {
  const random = seeded(seed);
  const [first, second, data] = [32, 32, 100].map(random.bytes);
  const ring = keyring({ 1: first, 2: toHex(second) }, { current: 2, unprefixed: [1] });
  const sealed = ring.seal(data);
  const resealed = ring.reseal(sealed);
  end(ring);
  return { own: [first, second, data], known: [sealed, resealed] };
};

test('a ring that is destroyed leaves nothing', async () => {
  assert.deepEqual(await findResidue(rotation((ring) => ring.destroy())), []);
});

test('control: one that is not is caught', async () => {
  assert.equal((await findResidue(rotation(() => {}))).length, 2);
});

const derivations = (end) => (seed) => {
  const [key, value] = [32, 40].map(seeded(seed).bytes);
  const ring = keyring({ 1: key });
  const rings = [ring, ring.derive('tenant')];
  const results = [ring.index(value, 'column'), ring.sealToken(1, { purpose: 'p', expiresIn: 1 })];
  rings.forEach(end);
  const derived = [['derive', 'tenant'], ['index'], ['token']].map((use) => subkey(key, ...use));
  const known = results.map((result) => Buffer.from(result, 'base64url'));
  return { own: [key, value, ...derived], known };
};

test('its subkeys go with it', async (t) => {
  t.mock.method(Date, 'now', () => 0);
  assert.deepEqual(await findResidue(derivations((ring) => ring.destroy())), []);
  assert.equal((await findResidue(derivations(() => {}))).length, 4);
});

test('a ring that is refused leaves nothing', async () => {
  const faults = [
    (key) => keyring({ 1: key, 2: undefined }),
    (key) => keyring({ 1: key }, { current: 2 }),
    (key) => keyring({ 1: `${toHex(key).slice(1)}g` }),
    (key) => keyring({ 1: toHex(key).slice(4) }),
  ];
  for (const fault of faults) {
    const residue = await findResidue((seed) => {
      const key = seeded(seed).bytes(32);
      assert.throws(() => fault(key), { code: 'ERR_INVALID_ARGUMENT' });
      return { own: [key] };
    });
    assert.deepEqual(residue, []);
  }
});

test('a login leaves neither the password nor a hash', async () => {
  const residue = await findResidue(async (seed) => {
    const [password, hash] = [20, 33].map(seeded(seed).bytes);
    const stored = `$argon2id$v=19$m=8,t=1,p=1$c29tZXNhbHQ$${btoa(String.fromCharCode(...hash))}`;
    assert.equal(await verifyPassword(stored, password), false);
    return { own: [password, hash] };
  });
  assert.deepEqual(residue, []);
});

test('nor does one with a pepper, or against a string of bcrypt or Django', async () => {
  const { strings } = fixture('foreign-passwords');
  for (const stored of [fixture('stored').cheapHash, ...Object.values(strings)]) {
    const residue = await findResidue(async (seed) => {
      const [password, secret] = [40, 32].map(seeded(seed).bytes);
      assert.equal(await verifyPassword(stored, password, { secret }), false);
      return { own: [password, secret] };
    });
    assert.deepEqual(residue, [], stored);
  }
});
