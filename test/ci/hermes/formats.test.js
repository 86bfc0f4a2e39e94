import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, seal } from 'fleetcipher';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import { decryptBytes, encryptBytes } from 'fleetcipher/stream';
import { seeded } from '../../support/bytes.js';
import { runOnHermes } from '../../support/hermes.js';

test("Hermes and Node open each other's sealed values, Cobblestone messages and age files", async () => {
  const random = seeded(1);
  // More than one chunk in both formats.
  const [key, data] = [random.bytes(32), random.bytes(70_000)];
  const passphrase = 'Grüße, 世界 🔑';
  const output = await runOnHermes(new URL('formats-app.js', import.meta.url), {
    key: Array.from(key),
    passphrase,
    sealed: Array.from(seal(key, data)),
    cobblestone: Array.from(encryptBytes(key, data)),
    armored: await ageEncrypt(passphrase, data, { workFactor: 4, armor: true }),
  });

  const { error, sealed, cobblestone, armored } = JSON.parse(output);
  assert.equal(error, undefined);
  assert.deepEqual(open(key, Uint8Array.from(sealed)), data);
  assert.deepEqual(decryptBytes(key, Uint8Array.from(cobblestone)), data);
  assert.deepEqual(await ageDecrypt(passphrase, armored), data);
});
