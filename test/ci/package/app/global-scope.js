// Makes the same calls at workerd's global scope and in a handler.

import { generateKey, seal, sealAsync } from 'fleetcipher';
import { argon2id, argon2idAsync } from 'fleetcipher/kdf';

const key = new Uint8Array(32).fill(7);
const derivation = ['password', 'a grain of salt', { m: 16384, t: 2 }];
const CALLS = {
  generateKey,
  seal: () => seal(key, key),
  sealAsync: () => sealAsync(key, key),
  argon2idAsync: () => argon2idAsync(...derivation),
  argon2id: () => argon2id(...derivation),
};

async function outcomes() {
  const found = {};
  for (const [name, call] of Object.entries(CALLS)) {
    try {
      await call();
      found[name] = 'works';
    } catch (error) {
      found[name] = `${error.code}: ${error.message}`;
    }
  }
  return found;
}

const atGlobalScope = await outcomes();

export default { test: async () => console.log(JSON.stringify([atGlobalScope, await outcomes()])) };
