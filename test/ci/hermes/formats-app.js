// Opens what Node wrote in each format, and writes it again for Node to open.

import { open, seal } from 'fleetcipher';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import { decryptBytes, encryptBytes } from 'fleetcipher/stream';

// An app would install a real source. This one's bytes protect nothing.
globalThis.crypto = {
  getRandomValues(array) {
    for (let i = 0; i < array.length; i++) array[i] = 256 * Math.random();
    return array;
  },
};

async function rewrite({ passphrase, armored, ...arrays }) {
  const [key, sealed, cobblestone] = ['key', 'sealed', 'cobblestone'].map((name) =>
    Uint8Array.from(arrays[name]),
  );
  const data = await ageDecrypt(passphrase, armored);
  return {
    sealed: Array.from(seal(key, open(key, sealed))),
    cobblestone: Array.from(encryptBytes(key, decryptBytes(key, cobblestone))),
    armored: await ageEncrypt(passphrase, data, { workFactor: 4, armor: true }),
  };
}

rewrite(globalThis.input)
  .catch((error) => ({ error: error.stack }))
  .then((outcome) => print(JSON.stringify(outcome)));
