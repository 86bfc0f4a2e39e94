import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decryptSalted, saltedDecryptor } from 'fleetcipher/compat/openssl-enc';
import { assertBytes, concat, hex, seeded, text, toHex } from '../../support/bytes.js';
import { foreignCase, salted } from '../../support/foreign.js';

const random = seeded('as saved');
const data = random.bytes(100_001);
const file = salted('secret', data, random.bytes(8));
const base64 = Buffer.from(file).toString('base64');
const lines = base64.replace(/.{1,64}/g, '$&\n');
const utf16 = (string) => Buffer.from(`\ufeff${string}`, 'utf16le');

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
  'in UTF-16 without a mark': [Buffer.from(base64, 'utf16le'), 'ERR_FORMAT', /UTF-16/],
  'in hex': [toHex(file), 'ERR_FORMAT', /hexToBytes/],
  'without a header': [data, 'ERR_FORMAT', /-nosalt/],
  'other base64': [base64.slice(24), 'ERR_FORMAT', /U2FsdGVkX1/],
  empty: ['', 'ERR_TRUNCATED', /after 0 bytes/],
  'half a header': [file.subarray(0, 12), 'ERR_TRUNCATED', /after 12 bytes/],
  'only a header': [file.subarray(0, 16), 'ERR_TRUNCATED', /has 0 bytes/],
  'cut within a block': [file.subarray(0, -1), 'ERR_TRUNCATED', /may be cut off/],
  'cut within a byte': [base64.slice(0, 65), 'ERR_TRUNCATED', /within a byte/],
  'cut between blocks': [file.subarray(0, -16), 'ERR_PADDING', /damaged/],
};

for (const [name, [damaged, code, message]] of Object.entries(DAMAGED)) {
  test(`the cause is named: ${name}`, () => {
    assert.throws(() => decryptSalted('secret', damaged), { code, message });
  });
}

test('a wrong password or option points to the options', () => {
  const error = { code: 'ERR_PADDING', message: /password may be wrong.*digest.*md5/ };
  assert.throws(() => decryptSalted('Secret', file), error);
  assert.throws(() => decryptSalted('secret', file, { pbkdf2: true }), error);
});

test('an error advises no option that is in use, and calls no whole file cut off', () => {
  const { input, parameters } = foreignCase('openssl-salt-options');
  const failure = (stored, options) => () => decryptSalted(parameters.password, stored, options);
  assert.throws(failure(input.salt16, { pbkdf2: true }), /may be cut off, or .*"saltLength"/);
  assert.throws(failure(input.noPad), /"pbkdf2".*"disablePadding"/);
  assert.throws(failure(input.noSalt), /-S or -nosalt, give decryptSalted a "salt"/);
  assert.throws(
    failure(input.noPad, { digest: 'md5', pbkdf2: true }),
    ({ code, message }) => code === 'ERR_PADDING' && !/md5|pbkdf2/.test(message),
  );
});

test('a given salt opens data with and without a header, but not with another', () => {
  const salt = hex('1122330000000000');
  const headed = salted('secret', data, salt);
  const bare = Buffer.from(headed.subarray(16));
  const encoded = bare.toString('base64');
  for (const saved of [headed, bare, encoded, text(encoded), utf16(encoded)]) {
    assertBytes(decryptSalted('secret', saved, { salt: hex('112233') }), data);
  }
  for (const other of [hex('44'), null]) {
    assert.throws(() => decryptSalted('secret', headed, { salt: other }), /salt of its own/);
  }
});

test('a few bytes without a header open, unless they could be text', () => {
  const options = { cipher: 'aes-128-ctr', salt: null };
  const seal = (bytes) => salted('secret', bytes, hex(''), options).subarray(8);
  assertBytes(decryptSalted('secret', seal(text('brief')), options), text('brief'));
  const lookalike = text('QUJD');
  assert.throws(() => decryptSalted('secret', lookalike, options), /as a string/);
  assertBytes(decryptSalted('secret', btoa('QUJD'), options), seal(lookalike));
});

test('data that a call has no place for is refused', () => {
  const calls = [
    () => decryptSalted('secret', file, null, { pbkdf2: true }),
    () => saltedDecryptor('secret', null, file),
    () => saltedDecryptor('secret').update(file, file),
    () => saltedDecryptor('secret').final(file),
  ];
  for (const call of calls) assert.throws(call, { code: 'ERR_INVALID_ARGUMENT' });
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
    { salt: '1122334455667788' },
    { salt: new Uint8Array(16), pbkdf2: true },
    { salt: null, saltLength: 8 },
    { saltLength: 16 },
    { saltLength: 17, pbkdf2: true },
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
