import { generateKey, seal, sealAsync, sealMany } from 'fleetcipher';
import { ageEncrypt } from 'fleetcipher/age';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { getRandomValues, randomUUID } from 'fleetcipher/compat/node-crypto';
import { keyring } from 'fleetcipher/keyring';
import { hashPassword } from 'fleetcipher/password';
import { createPush } from 'fleetcipher/secretstream';
import { encryptBytes } from 'fleetcipher/stream';
import { managedNonce, randomBytes } from 'fleetcipher/utils';

const key = new Uint8Array(32).fill(7);

const CALLS = {
  ageEncrypt: () => ageEncrypt('passphrase', key, { workFactor: 2 }),
  createPush: () => createPush(key).header,
  encryptBytes: () => encryptBytes(key, key),
  generateKey: () => generateKey(),
  getRandomValues: () => getRandomValues(new Uint32Array(4)),
  hashPassword: () => hashPassword('password', { m: 64, t: 1 }),
  keyring: () => keyring({ 1: key }).sealText('text', 'context'),
  managedNonce: () => managedNonce(xchacha20poly1305)(key).encrypt(key),
  randomUUID: () => randomUUID(),
  randomBytesAtTheEnd: () => randomBytes(100_000).subarray(-16),
  seal: () => seal(key, key),
  sealAsync: async () => (await sealAsync(key, new Uint8Array(2 ** 20))).subarray(0, 24),
  sealMany: () => sealMany(key, [key, key]),
};

/** What each call that needs random bytes gives, as text. */
export async function randomValues() {
  const values = {};
  for (const [name, call] of Object.entries(CALLS)) values[name] = String(await call());
  return values;
}
