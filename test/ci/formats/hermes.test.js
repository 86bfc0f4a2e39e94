// Both formats on bare Hermes, which has no web streams, AbortController or TextDecoder.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { load } from '../../oracles/index.js';
import { toHex } from '../../support/bytes.js';
import { runOnHermes } from '../../support/hermes.js';
import { referenceCobblestone } from '../../support/streams.js';

const age = await load('age-encryption');
const results = JSON.parse(await runOnHermes(new URL('hermes-app.js', import.meta.url)));
const { right } = JSON.parse(
  readFileSync(new URL('../../fixtures/formats/armor-from-mail.json', import.meta.url)),
);
const key = new Uint8Array(32).fill(7);
const salt = new Uint8Array(24).fill(0x5a);
const data = new Uint8Array(70_000).map((_, i) => i % 251);

test("Cobblestone on Hermes is the specification's, and opens there", () => {
  assert.equal(results.encryptBytes, toHex(referenceCobblestone(key, salt, 'größe 🙂').file(data)));
  assert.equal(results.createEncryptor, toHex(referenceCobblestone(key, salt).file(data)));
  assert.equal(results.encryptedSize, results.createEncryptor.length / 2);
  assert.equal(results.decryptBytes, true);
  assert.equal(results.createDecryptor, true);
});

test('age files pass between Hermes and another implementation', async () => {
  const decrypter = new age.Decrypter();
  decrypter.addPassphrase('señor');
  assert.deepEqual(await decrypter.decrypt(Buffer.from(results.ageEncrypt, 'hex')), data);
  assert.equal(await decrypter.decrypt(age.armor.decode(results.armor), 'text'), 'größe 🙂');
  assert.equal(results.ageDecrypt, true);
  for (const name of ['quoted', 'utf16', 'composed']) assert.equal(results[name], right.text, name);
});

test('errors on Hermes have their codes and causes', () => {
  for (const [name, expected] of Object.entries({
    withoutRandom: /^ERR_\w+: .*getRandomValues/,
    cut: /^ERR_AUTHENTICATION: the chunk at offset/,
    loneSurrogate: /^ERR_INVALID_ARGUMENT: .*lone surrogate/,
    strict: /^ERR_FORMAT: .*quoted.*"lenient"/,
    notAge: /^ERR_FORMAT: not an age file/,
    powerShell: /^ERR_FORMAT: .*PowerShell/,
    decomposed: /^ERR_AUTHENTICATION: .*decomposed accents/,
    publicKey: /^ERR_INVALID_ARGUMENT: .*age public key/,
    encryptStream: /^ERR_ENGINE_UNAVAILABLE: .*encryptBytes or createEncryptor/,
    decryptStream: /^ERR_ENGINE_UNAVAILABLE: .*decryptBytes or createDecryptor/,
    ageEncryptStream: /^ERR_ENGINE_UNAVAILABLE: .*ageEncrypt$/,
    ageDecryptStream: /^ERR_ENGINE_UNAVAILABLE: .*ageDecrypt$/,
  })) {
    assert.match(results[name], expected, name);
  }
});
