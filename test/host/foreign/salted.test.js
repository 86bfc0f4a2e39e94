import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decryptCryptoJS, decryptSalted, saltedDecryptor } from 'fleetcipher/compat/openssl-enc';
import { load } from '../../oracles/index.js';
import { assertBytes, concat, seeded, text } from '../../support/bytes.js';
import { salted } from '../../support/foreign.js';

const random = seeded('as saved');
const data = random.bytes(100_001);
const file = salted('secret', data, random.bytes(8));
const base64 = Buffer.from(file).toString('base64');
const lines = base64.replace(/.{1,64}/g, '$&\n');
const utf16 = (string) => Buffer.from(`\ufeff${string}`, 'utf16le');

test('what crypto-js encrypts opens', async () => {
  const { default: CryptoJS } = await load('crypto-js');
  for (const message of ['', 'a', 'sixteen bytes !!', 'naïve 🔑'.repeat(500)]) {
    const stored = CryptoJS.AES.encrypt(message, 'pässword 🔑').toString();
    assertBytes(decryptCryptoJS('pässword 🔑', stored), text(message));
  }
  const stored = CryptoJS.AES.encrypt('counted', 'p', { mode: CryptoJS.mode.CFB }).toString();
  const opened = decryptSalted('p', stored, { cipher: 'aes-256-cfb', digest: 'md5' });
  assertBytes(opened.subarray(0, 7), text('counted'));
});

const SAVED = {
  'one line': base64,
  'lines of 64': lines,
  CRLF: lines.replaceAll('\n', '\r\n'),
  'indented, with trailing spaces': `\n\n${lines.replace(/.+/g, '    $&  ')}`,
  'without padding': base64.replace(/=+$/, ''),
  'the URL alphabet': Buffer.from(file).toString('base64url'),
  'a string with a byte-order mark': `\ufeff${lines}`,
  'the bytes of a text file': text(lines),
  'UTF-8 with a byte-order mark': text(`\ufeff${lines}`),
  'UTF-16': utf16(lines.replaceAll('\n', '\r\n')),
  'UTF-16, big-endian': utf16(lines).swap16(),
};

for (const [name, saved] of Object.entries(SAVED)) {
  test(`base64 opens: ${name}`, () => {
    assertBytes(decryptSalted('secret', saved), data);
    const decryptor = saltedDecryptor('secret');
    const opened = [];
    for (let at = 0, size = 1; at < saved.length; at += size++) {
      opened.push(decryptor.update(saved.slice(at, at + size)));
    }
    assertBytes(concat(...opened, decryptor.final()), data);
  });
}

const DAMAGED = {
  'through a URL': [base64.replaceAll('+', ' '), 'ERR_FORMAT', /"\+"/],
  escaped: [encodeURIComponent(base64), 'ERR_FORMAT', /"%"/],
  'through PowerShell': [utf16(Buffer.from(file).toString('latin1')), 'ERR_FORMAT', /PowerShell/],
  'read as a string': [Buffer.from(file).toString(), 'ERR_FORMAT', /pass its bytes/],
  'two in a row': [`${base64.slice(0, 62)}==\n${base64}`, 'ERR_FORMAT', /not base64/],
  'without a header': [data, 'ERR_FORMAT', /-nosalt/],
  'other base64': [base64.slice(24), 'ERR_FORMAT', /U2FsdGVkX1/],
  empty: ['', 'ERR_TRUNCATED', /after 0 bytes/],
  'half a header': [file.subarray(0, 12), 'ERR_TRUNCATED', /after 12 bytes/],
  'only a header': [file.subarray(0, 16), 'ERR_TRUNCATED', /after 16 bytes/],
  'cut within a block': [file.subarray(0, -1), 'ERR_TRUNCATED', /cut off/],
  'cut within a byte': [base64.slice(0, 65), 'ERR_TRUNCATED', /within a byte/],
  'cut between blocks': [file.subarray(0, -16), 'ERR_PADDING', /damaged/],
};

for (const [name, [damaged, code, message]] of Object.entries(DAMAGED)) {
  test(`the cause is named: ${name}`, () => {
    assert.throws(() => decryptSalted('secret', damaged), { code, message });
  });
}

test('a wrong password or option points to the options', () => {
  const error = { code: 'ERR_PADDING', message: /password is wrong.*pbkdf2.*md5/ };
  assert.throws(() => decryptSalted('Secret', file), error);
  assert.throws(() => decryptSalted('secret', file, { pbkdf2: true }), error);
});

test('options are checked before any data is read', () => {
  const wrong = [
    { cipher: 'aes-256-gcm' },
    { cipher: 'des3' },
    { digest: 'constructor' },
    { digest: 5 },
    { md: 'md5' },
    { pbkdf2: 1 },
    { pbkdf2: false, iterations: 5 },
    { iterations: 0 },
  ];
  for (const options of wrong) {
    assert.throws(() => saltedDecryptor('secret', options), { code: 'ERR_INVALID_ARGUMENT' });
  }
  assert.throws(() => decryptSalted(undefined, file), TypeError);
  assert.throws(() => decryptSalted('secret', [...file]), TypeError);
});

test('more than 1 GiB at once is refused unread', () => {
  assert.throws(() => decryptSalted('secret', new Uint8Array(2 ** 30 + 1)), { code: 'ERR_LIMIT' });
});
