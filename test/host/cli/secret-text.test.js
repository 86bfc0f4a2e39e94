// The parsers of key files and passphrase files.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertBytes, range, seeded, toHex } from '../../support/bytes.js';
import { parseKeyFile, parsePassphraseFile } from '../../support/secret-text.js';

const random = seeded('secret text');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const MARKED_ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => utf16(`\ufeff${text}`),
  (text) => utf16(`\ufeff${text}`).swap16(),
];

test('a key is read in every spelling, layout and encoding', () => {
  for (const length of [16, 32, 16, 32]) {
    const key = Buffer.from(random.bytes(length));
    const hex = toHex(key);
    const spellings = [
      hex,
      hex.toUpperCase(),
      `0x${hex}`,
      hex.match(/../g).join(' '),
      hex.match(/../g).join(':'),
      hex.toUpperCase().match(/../g).join('-'),
      hex.match(/.{1,60}/g).join('\n'),
      hex.match(/.{1,24}/g).join('\r\n'),
      hex.match(/.{8}/g).join('\t'),
      key.toString('base64'),
      key.toString('base64url'),
    ];
    const layouts = spellings.flatMap((text) => [
      text,
      `${text}\n`,
      `${text} \r\n`,
      `\r\r${text}\r`,
      `# clé de ${hex}\r\n\r\n \t${text}\u00a0 # new\r\n\r\n  # old\r\n`,
    ]);
    for (const text of layouts) {
      for (const encode of MARKED_ENCODINGS) {
        assertBytes(parseKeyFile(encode(text)), key, JSON.stringify(text));
      }
    }
    assertBytes(parseKeyFile(Buffer.from(`# clé\n${hex}`, 'latin1')), key);
  }
});

test('hex with digits missing or added is never read as base64', () => {
  for (const length of range(1, 70).filter((n) => n !== 32 && n !== 64)) {
    assert.throws(() => parseKeyFile(Buffer.from('A'.repeat(length))), {
      message: new RegExp(`has ${length} hex digits on line 1`),
    });
  }
});

test('an ambiguous key file is refused with the cause, and without the key', () => {
  const [a, b] = [toHex(random.bytes(16)), toHex(random.bytes(16))];
  const base64 = Buffer.from(random.bytes(32)).toString('base64');
  for (const [content, message] of [
    ['', /no key/],
    [`# ${a}\n\n`, /no key/],
    [`${a}\n${b}\n`, /lines 1 and 2/],
    [`Backup key\n\n${a}${b}\n`, /lines 1 and 3/],
    [`${a} ${b}`, /more than one key/],
    [`${base64} ${base64}`, /more than one key/],
    [`"${a}${b}"`, /quotation marks/],
    [`${a}!${b}`, /neither hex nor base64/],
    [`${a}\n${b.slice(0, 16)}\n${b.slice(16)}`, /lines 1 and 2/],
    [`${a}${b}`.replace(/.{60}/, '$&\n0'), /lines 1 and 2/],
    [a.match(/../g).slice(1).join('-'), /30 hex digits/],
    [`KEY=${a}${b}`, /the prefix "KEY=" on line 1/],
    [`export BACKUP_ENCRYPTION_KEY="${a}"`, /the prefix "export BACKUP_ENCRYPTION_KEY="/],
    [`secretKey: ${a}`, /the prefix "secretKey: "/],
    [`ENCRYPTION_KEY_V2_PRIMARY=${a}`, /the prefix "ENCRYPTION_KEY_V2_PRIMARY="/],
    [`const encryptionKeyForBackups = '${a}';`, /the prefix "const encryptionKeyForBackups = "/],
    [`set KEY=${a}`, /the prefix "set KEY="/],
    [`$env:KEY = "${a}"`, /the prefix "\$env:KEY = "/],
    [`{"key": "${a}"}`, /the prefix "\{"key": "/],
    [`KEY = b'${base64}'`, /the prefix "KEY = "/],
    [`${a}=${b}`, /neither hex nor base64/],
    [`base64:${base64}`, /the prefix "base64:"/],
    [`APP_KEY=base64:${base64}`, /the prefix "APP_KEY=base64:"/],
    [`b'${base64}'`, /the prefix "b'"/],
    [`b'\\x8b\\x8a'`, /the prefix "b'"/],
    [`${base64}${base64}`, /neither hex nor base64/],
    ['correct horse battery staple', /has words on line 1.*--passphrase-file/],
    [`${a}${b.slice(1)}O`, /64 characters, not all of them hex digits on line 1/],
    [`${base64.slice(0, 42)}B=`, /not canonical/],
    [`+-${base64.slice(2)}`, /not canonical/],
    [Buffer.from(random.bytes(24)).toString('base64'), /32 characters/],
    [random.bytes(32), /not text/],
    [utf16(`# new\r\n${a}\r\n`), /UTF-16 does with no byte-order mark/],
    [utf16(a).swap16(), /UTF-16 does with no byte-order mark/],
    [`# public key: age1\nAGE-SECRET-KEY-1${'Q'.repeat(58)}\n`, /age, SSH or PEM key/],
  ]) {
    assert.throws(
      () => parseKeyFile(Buffer.from(content)),
      (error) => message.test(error.message) && !error.message.includes(a.slice(0, 8)),
      String(message),
    );
  }
});

test('words that are also base64 only decrypt, and random keys encrypt too', () => {
  for (const text of [
    'correct-horse-battery-staple-and-four-words',
    'CorrectHorseBatteryStapleAndFourMoreWordsAs',
    'correcthorsebatterystapleandfourmorewordsas=',
    'MY_SUPER_SECRET_KEY_FOR_THE_BACKUPS_2024_AA',
    'this-is-my-key-for-now',
    'supersecretpassword12w',
  ]) {
    assert.throws(() => parseKeyFile(Buffer.from(text), true), /reads as words/);
    assertBytes(parseKeyFile(Buffer.from(text), false), Buffer.from(text, 'base64'));
  }
  for (const key of range(1, 3000).map(() => Buffer.from(random.bytes(32)))) {
    assertBytes(parseKeyFile(Buffer.from(key.toString('base64url')), true), key);
  }
});

test('a passphrase is its one line exactly, in any marked encoding', () => {
  for (const passphrase of ['a', 'pässword 🔑', 'pa\u0308ssword', ' # not\ta comment ']) {
    for (const end of ['', '\n', '\r\n', '\r', '\r\n\r\n', '\n \t\n']) {
      for (const encode of MARKED_ENCODINGS) {
        assert.equal(parsePassphraseFile(encode(passphrase + end)), passphrase);
      }
    }
  }
});

test('an ambiguous passphrase file is refused with the cause', () => {
  for (const [content, message] of [
    ['', /empty/],
    ['\ufeff \r\n', /empty/],
    ['one\ntwo\n', /more than one line/],
    ['secret\x1a', /control character/],
    ['secret\r\n\ufeff', /second byte-order mark/],
    ['secret\n\f', /control character/],
    [Buffer.from('pässword', 'latin1'), /not valid UTF-8/],
    [utf16('secret'), /UTF-16/],
    [utf16('\ufeffsecret').subarray(0, -1), /not valid/],
  ]) {
    assert.throws(() => parsePassphraseFile(Buffer.from(content)), { message });
  }
});
