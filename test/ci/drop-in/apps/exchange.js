// `node exchange.js write FILE` has each package encrypt. `read FILE` prints which decrypt rightly.

import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Decrypter, Encrypter, generateIdentity, identityToRecipient } from 'age-encryption';
import * as ethereum from 'ethereum-cryptography/aes.js';
import { getPublicKey, nip04, nip44 } from 'nostr-tools';
import * as nip49 from 'nostr-tools/nip49';

const ethereumRequired = createRequire(import.meta.url)('ethereum-cryptography/aes');

const [command, file] = process.argv.slice(2);
const saved = command === 'read' ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
const identity = saved?.identity ?? (await generateIdentity());

const short = 'A message, in £ and €. '.repeat(40);
// Over two of age's chunks.
const long = short.repeat(150);
const key = Uint8Array.from({ length: 32 }, (_, i) => i + 1);
const iv = key.slice(8, 24);
const toText = (bytes) => Buffer.from(bytes).toString('base64');
const toBytes = (text) => new Uint8Array(Buffer.from(text, 'base64'));

function age(configure) {
  const [encrypter, decrypter] = [new Encrypter(), new Decrypter()];
  return {
    message: long,
    encrypt: async (text) => {
      await configure(encrypter, decrypter);
      return toText(await encrypter.encrypt(text));
    },
    decrypt: async (text) => {
      await configure(encrypter, decrypter);
      return decrypter.decrypt(toBytes(text), 'text');
    },
  };
}

const ethereumAes = ({ encrypt, decrypt }, mode, modeKey) => ({
  message: short,
  encrypt: (text) => toText(encrypt(Buffer.from(text), modeKey, iv, mode)),
  decrypt: (text) => Buffer.from(decrypt(toBytes(text), modeKey, iv, mode)).toString(),
});

const FORMATS = {
  'age-encryption, to a key': age(async (encrypter, decrypter) => {
    encrypter.addRecipient(await identityToRecipient(identity));
    decrypter.addIdentity(identity);
  }),
  'age-encryption, with a passphrase': age((encrypter, decrypter) => {
    encrypter.setPassphrase('passphrase');
    encrypter.setScryptWorkFactor(6);
    decrypter.addPassphrase('passphrase');
  }),
  'nostr-tools, NIP-04': {
    message: short,
    encrypt: (text) => nip04.encrypt(key, getPublicKey(key), text),
    decrypt: (text) => nip04.decrypt(key, getPublicKey(key), text),
  },
  'nostr-tools, NIP-44': {
    message: short,
    encrypt: (text) => nip44.encrypt(text, key),
    decrypt: (text) => nip44.decrypt(text, key),
  },
  'nostr-tools, NIP-49': {
    message: toText(key),
    encrypt: (text) => nip49.encrypt(toBytes(text), 'password', 6),
    decrypt: (text) => toText(nip49.decrypt(text, 'password')),
  },
  'ethereum-cryptography, CTR': ethereumAes(ethereum, 'aes-128-ctr', key.slice(16)),
  'ethereum-cryptography, CBC, by require': ethereumAes(ethereumRequired, 'aes-256-cbc', key),
};

const results = {};
for (const [name, { message, encrypt, decrypt }] of Object.entries(FORMATS)) {
  results[name] = saved ? (await decrypt(saved[name])) === message : await encrypt(message);
}
if (saved) console.log(JSON.stringify(results));
else writeFileSync(file, JSON.stringify({ identity, ...results }));
