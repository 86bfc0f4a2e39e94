import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decryptCryptoJS, decryptSalted, saltedDecryptor } from 'fleetcipher/compat/openssl-enc';
import { assertBytes, concat, hex, seeded, text } from '../../support/bytes.js';
import { foreignCase, salted } from '../../support/foreign.js';

const random = seeded('salted');
const salt = random.bytes(8);

test('text from crypto-js opens', () => {
  const { input, parameters, right } = foreignCase('crypto-js-salted');
  assertBytes(decryptCryptoJS(parameters.password, input.base64), text(right.text));
});

test("crypto-js's other modes, and its JSON form, open", () => {
  const { input, parameters, right } = foreignCase('crypto-js-other-modes');
  for (const [mode, stored] of Object.entries(input)) {
    const options = mode === 'cbcZeroPadding' ? { padding: 'zero' } : { mode };
    assertBytes(decryptCryptoJS(parameters.password, stored, options), text(right.text), mode);
  }
  const json = foreignCase('crypto-js-json');
  assertBytes(decryptCryptoJS(json.parameters.password, json.input.json), text(json.right.text));
});

test('files from -S, -nosalt, -saltlen and -nopad open', () => {
  const { input, parameters, right } = foreignCase('openssl-salt-options');
  const OPTIONS = {
    givenSalt: { pbkdf2: true, salt: hex('1122334455667788') },
    noSalt: { salt: null },
    salt16: { pbkdf2: true, saltLength: 16 },
    noPad: { disablePadding: true },
  };
  for (const [name, options] of Object.entries(OPTIONS)) {
    const expected = text(name === 'noPad' ? right.noPadText : right.text);
    assertBytes(decryptSalted(parameters.password, input[name], options), expected, name);
  }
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
