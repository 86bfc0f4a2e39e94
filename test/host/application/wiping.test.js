// Neither a ring nor a login leaves a key, a plaintext or a password behind.

import assert from 'node:assert/strict';
import { test } from 'node:test';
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
