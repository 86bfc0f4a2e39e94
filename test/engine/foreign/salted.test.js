import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decryptCryptoJS, decryptSalted, saltedDecryptor } from 'fleetcipher/compat/openssl-enc';
import { assertBytes, concat, seeded, text } from '../../support/bytes.js';
import { foreignCase, salted } from '../../support/foreign.js';

const random = seeded('salted');
const salt = random.bytes(8);

test('text from crypto-js opens', () => {
  const { input, parameters, right } = foreignCase('crypto-js-salted');
  assertBytes(decryptCryptoJS(parameters.password, input.base64), text(right.text));
});

test('every cipher opens, whole and in pieces', () => {
  const modes = ['cbc', 'ecb', 'ctr', 'cfb', 'cfb8', 'ofb'];
  const names = [128, 192, 256].flatMap((bits) => modes.map((mode) => `aes-${bits}-${mode}`));
  for (const cipher of [...names, 'aes128', 'AES-256-CBC', 'chacha20']) {
    for (const length of [0, 16, 301]) {
      const data = random.bytes(length);
      const file = salted('pässword', data, salt, { cipher });
      assertBytes(decryptSalted('pässword', file, { cipher }), data, cipher);
      const decryptor = saltedDecryptor(text('pässword'), { cipher });
      const pieces = [0, 5, 5, 17, 40].map((at, i, all) => file.subarray(at, all[i + 1]));
      const opened = pieces.map((piece) => decryptor.update(piece));
      assertBytes(concat(...opened, decryptor.final()), data, cipher);
      assert.throws(() => decryptor.update(file), { code: 'ERR_DESTROYED' });
    }
  }
});

test('every digest derives the key, with and without PBKDF2', () => {
  for (const digest of ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512']) {
    for (const options of [{ digest }, { digest, iterations: 3 }]) {
      assertBytes(decryptSalted('', salted('', salt, salt, options), options), salt, digest);
    }
  }
});
