// What other implementations write, for ../app/subpaths.js, and the judging of its answers.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { encryptBytes } from 'fleetcipher/stream';
import { load } from '../../../oracles/index.js';

const { default: sodium } = await load('libsodium-wrappers-sumo');
const { default: CryptoJS } = await load('crypto-js');
const age = await load('age-encryption');
await sodium.ready;

const [text, passphrase] = ['Grüße, 世界 🔑, and enough to fill several blocks', 'correct hörse'];
const [key, nonce, data] = [crypto.randomBytes(32), crypto.randomBytes(12), Buffer.from(text)];
const hex = (...parts) => Buffer.concat(parts).toString('hex');

const ageWriter = new age.Encrypter();
ageWriter.setPassphrase(passphrase);
ageWriter.setScryptWorkFactor(2);
const ageFile = await ageWriter.encrypt(data);
const { state, header } = sodium.crypto_secretstream_xchacha20poly1305_init_push(key);

export const given = {
  text,
  passphrase,
  key: hex(key),
  nonce: hex(nonce),
  base64: data.toString('base64'),
  age: hex(ageFile),
  armor: age.armor.encode(ageFile),
  // No JavaScript oracle has this format. Other tests compare the checkout's with Python's.
  cobblestone: hex(encryptBytes(key, data)),
  cryptoJS: CryptoJS.AES.encrypt(text, passphrase).toString(),
  header: hex(header),
  chunk: hex(sodium.crypto_secretstream_xchacha20poly1305_push(state, data, null, 0)),
  ctr: crypto.createCipheriv('aes-256-ctr', key, key.subarray(16)).update(data).toString('base64'),
};

const cipher = crypto.createCipheriv('aes-256-gcm', key, nonce);
const sealed = hex(cipher.update(data), cipher.final(), cipher.getAuthTag());

/** @param answers what `otherAnswers(given)` gave */
export function assertOtherAnswers({ read, written }, { hasSubtle = true } = {}) {
  const wrong = Object.entries(read).filter(([, answer]) => answer !== text);
  assert.deepEqual(wrong, []);
  const { webcrypto, subtle, ...rest } = written;
  assert.deepEqual(rest, {
    base64: given.base64,
    aegis: hex(key, sodium.crypto_aead_aegis256_encrypt(data, null, null, key, key)),
    hmac: crypto.createHmac('sha256', passphrase).update(text).digest('base64'),
    incremental: sealed,
  });
  const digest = crypto.createHash('sha256').update(data).digest('hex');
  if (hasSubtle) assert.deepEqual([webcrypto, subtle], [sealed, digest]);
  else assert.match(webcrypto, /crypto\.subtle/);
}
