// Files and passphrases as people paste, save and type them.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ageDecrypt, ageDecryptStream, ageEncrypt, ageEncryptStream } from 'fleetcipher/age';
import { decryptBytes } from 'fleetcipher/stream';
import { load } from '../../oracles/index.js';
import { assertBytes, concat, range, seeded, text } from '../../support/bytes.js';
import { referenceCobblestone, split, through } from '../../support/streams.js';

const age = await load('age-encryption');
const random = seeded('as saved');
const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../../fixtures/formats/${name}.json`, import.meta.url)));
const hex = (digits) => Buffer.from(digits, 'hex');
const cheap = { workFactor: 1 };
const lenient = { lenient: true };

// This length ends in two characters of padding.
const data = random.bytes(300);
const armored = await ageEncrypt('secret', data, { ...cheap, armor: true });
const [begin, ...rest] = armored.trimEnd().split('\n');
const end = rest.pop();
const digits = rest.join('');
const eachLine = (edit) => armored.replace(/.+/g, edit);
const eachDigitLine = (edit) => [begin, ...rest.map(edit), end].join('\n');
const wrapped = (width) =>
  [begin, ...digits.match(new RegExp(`.{1,${width}}`, 'g')), end].join('\n');
const utf16 = (string) => Buffer.from(string.replaceAll('\n', '\r\n'), 'utf16le');

/** Each form, and the cause that the strict reader gives. */
const FORMS = {
  indented: [eachLine('    $&'), /line 2 .* is indented/],
  'in YAML': [`note: |\n${eachLine('  $&')}other: 1\n`, /other text comes before/],
  quoted: [eachLine('> $&'), /is quoted with ">"/],
  'quoted twice': [eachLine('>> $&'), /is quoted with ">"/],
  'commented out': [eachLine('# $&'), /other text comes before/],
  fenced: [`\`\`\`text\n${armored}\`\`\`\n`, /code fence/],
  'under a greeting': [`Grüße, 世界 🙂\n\n${armored}`, /other text comes before/],
  'under a rule': [`----- Forwarded message -----\n${armored}`, /other text comes before/],
  'over a signature': [`${armored}\n-- \nThe accounts team\n`, /text after the end/],
  'wrapped at 76': [wrapped(76), /longer than 64 characters, as if it was wrapped anew/],
  'wrapped at 60': [wrapped(60), /follows a short line .* wrapped anew/],
  'wrapped at 37': [wrapped(37), /wrapped anew/],
  'with spaces for line ends': [armored.replaceAll('\n', ' '), /line 1 .* has white space/],
  'without line ends': [armored.replaceAll('\n', ''), /line 1 .* LF or CRLF/],
  'with CR for line ends': [armored.replaceAll('\n', '\r'), /line 1 .* LF or CRLF/],
  'double spaced': [armored.replaceAll('\n', '\n\n'), /line 2 .* is empty/],
  'with trailing spaces': [eachDigitLine((line) => `${line} \t`), /line 2 .* ends in white space/],
  'with trailing no-break spaces': [eachDigitLine((line) => `${line}\xa0`), /no-break space/],
  'indented by no-break spaces': [eachLine('\xa0\xa0$&'), /no-break space/],
  'with no-break spaces in its marks': [armored.replaceAll(' ', '\xa0'), /no-break space/],
  'with zero-width spaces': [eachDigitLine((line) => `${line}\u200b`), /line 2 .* invisible/],
  'with typographic dashes': [armored.replaceAll('--', '—'), /not an age file/],
  'without padding': [armored.replaceAll('=', ''), /not canonical/],
  'without its BEGIN line': [armored.slice(begin.length), /not an age file/],
  'in a JSON string': [
    JSON.stringify({ file: armored.replaceAll('\n', '\r\n') }).replaceAll('/', '\\/'),
    /other text/,
  ],
  'in JSON with numbered characters': [
    `"${armored.replace(/[+=\nW]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`,
    /other text/,
  ],
  'in HTML with numbered characters': [
    `<pre>${armored.replaceAll('/', '&#x2F;').replace(/[+W\n]/g, (sign) => `&#${sign.charCodeAt(0)};`)}`,
    /other text/,
  ],
  'in HTML': [`<p>${eachLine('&gt;&nbsp;$&<br />')}</p>`, /other text/],
  'as quoted-printable': [
    armored
      .replaceAll('=', '=3D')
      .replace(/^[\w+/]{40}/gm, '$&=\n')
      .replaceAll('-\n', '-=20\n'),
    /line 1/,
  ],
  'in UTF-16LE': [utf16(`\ufeff${armored}`), /UTF-16/],
  'in UTF-16BE, with narrow spaces': [utf16(`\ufeff${eachLine('$&\u202f')}`).swap16(), /UTF-16/],
  'in UTF-16 without a mark': [utf16(armored), /UTF-16/],
  'in Windows-1252': [Buffer.from(`Grüße\n${eachLine('$&\xa0')}`, 'latin1'), /other text/],
};

for (const [name, [form, cause]] of Object.entries(FORMS)) {
  test(`armor ${name} opens with lenient, and is refused with its cause without`, async () => {
    const bytes = Buffer.from(form);
    for (const longest of [2, 9, 5000]) {
      const pieces = split(bytes, () => random.below(longest));
      assertBytes(await through(ageDecryptStream('secret', lenient), pieces), data);
    }
    await assert.rejects(ageDecrypt('secret', form), { code: 'ERR_FORMAT', message: cause });
    await assert.rejects(ageDecrypt('secret', form), /"lenient"/);
  });
}

test("another implementation's armor opens as it came from mail", async () => {
  const { input, parameters, right } = fixture('armor-from-mail');
  for (const [name, form] of Object.entries(input)) {
    const file = name.endsWith('Hex') ? hex(form) : form;
    assertBytes(await ageDecrypt(parameters.passphrase, file, lenient), text(right.text), name);
  }
});

test('lenient reads binary files, and long armor at every length of its last group', async () => {
  for (const length of [0, 1, 2, 200_000]) {
    const plaintext = random.bytes(length);
    assertBytes(await ageDecrypt('a', await ageEncrypt('a', plaintext, cheap), lenient), plaintext);
    const quoted = (await ageEncrypt('a', plaintext, { ...cheap, armor: true })).replace(
      /^/gm,
      '> ',
    );
    assertBytes(await ageDecrypt('a', quoted, lenient), plaintext);
  }
});

test('lenient opens armor without its END line only if no digit is missing', async () => {
  const whole = armored.indexOf('=');
  for (const length of range(begin.length, armored.length)) {
    const opening = ageDecrypt('secret', armored.slice(0, length), lenient);
    // Some letters of the END line cannot be told from digits.
    const isWithinEnd =
      /-E[^-]*$/.test(armored.slice(0, length)) && length < armored.lastIndexOf('E') + 1;
    if (length >= whole && !isWithinEnd) assertBytes(await opening, data);
    else await assert.rejects(opening, { code: 'ERR_TRUNCATED' }, `${length}`);
  }
});

test('lenient refuses lost or changed digits, two files, and text without armor', async () => {
  for (const [form, message] of [
    [eachDigitLine((line, i) => (i === 0 ? '' : line)), /first line is missing/],
    [eachDigitLine((line, i) => (i === 6 ? '' : line)), /chunk .* is bad/],
    [eachDigitLine((line, i) => (i === 6 ? `*${line.slice(1)}` : line)), /damaged/],
    [`${armored}\nand the other:\n${armored}`, /more than one/],
    ['Dear all,\n\nI forgot the file.\n', /not an age file/],
  ]) {
    await assert.rejects(ageDecrypt('secret', form, lenient), message);
  }
});

test('lenient stops reading endless text, and binary data at once', async () => {
  for (const [start, filler, mostPulls, code] of [
    ['', 'words ', 20, 'ERR_FORMAT'],
    [armored, 'words ', 20, 'ERR_LIMIT'],
    ['', '\x01\x02\x03', 4, 'ERR_FORMAT'],
  ]) {
    const pieces = [text(start), ...Array(mostPulls).fill(text(filler.repeat(12_000))), 'too far'];
    await assert.rejects(through(ageDecryptStream('secret', lenient), pieces), { code });
  }
});

test("a binary file that went through PowerShell's > is told so, in either format", async () => {
  const { input, parameters } = fixture('binary-through-powershell');
  const message = /PowerShell's ">".* -o .*-a/;
  const binary = Buffer.from(await ageEncrypt('a', data, cheap));
  const asUtf8 = Buffer.from(binary.toString().replaceAll('\n', '\r\n'));
  for (const file of [hex(input.fileHex), asUtf8, concat(text('\ufeff'), asUtf8)]) {
    for (const options of [{}, lenient]) {
      await assert.rejects(ageDecrypt(parameters.passphrase, file, options), {
        code: 'ERR_FORMAT',
        message,
      });
    }
  }
  const key = random.bytes(32);
  const sealed = Buffer.from(referenceCobblestone(key, random.bytes(24)).file(data));
  for (const damaged of [utf16(`\ufeff${sealed.toString('latin1')}`), text(sealed.toString())]) {
    assert.throws(() => decryptBytes(key, damaged), { message });
  }
});

test('"Salted__" data is named, with what reads it', async () => {
  const salted = Buffer.concat([text('Salted__'), random.bytes(24)]);
  const expected = { code: 'ERR_FORMAT', message: /"Salted__".*openssl enc -d/ };
  for (const file of [salted, text(salted.toString('base64'))]) {
    assert.throws(() => decryptBytes(random.bytes(32), file), expected);
    for (const options of [{}, lenient])
      await assert.rejects(ageDecrypt('a', file, options), expected);
  }
});

const CLEAN = 'señor du café';
const MISSPELT = [
  [`${CLEAN} `, /white space at an end/],
  [`\t${CLEAN}`, /white space at an end/],
  [`${CLEAN}\n`, /a line end/],
  [`${CLEAN}\r\n`, /a line end/],
  [`\ufeff${CLEAN}`, /zero-width/],
  [CLEAN.replace('u', 'u\u200b'), /zero-width/],
  [CLEAN.replace('u', 'u\u200d'), /zero-width/],
  [CLEAN.replace(' ', '\xa0'), /no-break spaces/],
  [CLEAN.normalize('NFD'), /decomposed accents/],
  [`${CLEAN.normalize('NFD')}\xa0`, /white space at an end and no-break spaces and decomposed/],
];

test('text that cannot be typed again is refused for a new file, with the cause', async () => {
  for (const [passphrase, message] of [...MISSPELT, ['a\nb', /line end/], ['caf\ufffd', /FFFD/]]) {
    const expected = { code: 'ERR_INVALID_ARGUMENT', message };
    await assert.rejects(ageEncrypt(passphrase, data, cheap), expected);
    assert.throws(() => ageEncryptStream(passphrase), expected);
  }
});

test('decryption tries such text as it is, and then its clean form', async () => {
  const underClean = await ageEncrypt(CLEAN, data, cheap);
  for (const [passphrase, message] of MISSPELT) {
    const underExact = await ageEncrypt(text(passphrase), data, cheap);
    assertBytes(await ageDecrypt(passphrase, underExact), data);
    assertBytes(await ageDecrypt(passphrase, underClean), data);
    const code = 'ERR_AUTHENTICATION';
    await assert.rejects(ageDecrypt(text(passphrase), underClean), { code, message });
    await assert.rejects(ageDecrypt(`${passphrase}x`, underClean), { code });
  }
});

test('what keyboards type is taken, in any script', async () => {
  for (const passphrase of [
    'a  b\tc',
    '👩\u200d💻 ❤\ufe0f',
    'می\u200cخواهم',
    '\u095bरा',
    '合\u3000言葉',
    '비밀',
  ]) {
    const decrypter = new age.Decrypter();
    decrypter.addPassphrase(passphrase);
    assertBytes(await decrypter.decrypt(await ageEncrypt(passphrase, data, cheap)), data);
  }
});

const sshKey = (type) =>
  `${type} ${Buffer.concat([Buffer.of(0, 0, 0, type.length), text(type), random.bytes(36)]).toString('base64')}`;
const identity = await age.generateX25519Identity();
const recipient = await age.identityToRecipient(identity);

test('a public key is refused as the passphrase of a new file, but opens an old one', async () => {
  for (const key of [
    recipient,
    recipient.toUpperCase(),
    `\ufeff ${recipient}\r\n`,
    `Public key: ${recipient}`,
    `"${recipient}"`,
    `recipient = '${recipient}';`,
    `\u201c${recipient}\u201d`,
    `${recipient} # my laptop`,
    `${recipient} my laptop`,
    `"${sshKey('ssh-ed25519')}"`,
    `# mine\n${recipient}\n\n${sshKey('ssh-rsa')}\n`,
    await age.identityToRecipient(await age.generateHybridIdentity()),
    `${sshKey('ssh-ed25519')} me@example.com`,
    `no-pty ${sshKey('ecdsa-sha2-nistp256')}`,
    sshKey('sk-ssh-ed25519@openssh.com'),
  ]) {
    const expected = { code: 'ERR_INVALID_ARGUMENT', message: /public key, so anyone .*"age -r"/ };
    assert.throws(() => ageEncryptStream(key), expected);
    await assert.rejects(ageEncrypt(text(key), data), expected);
  }
  const encrypter = new age.Encrypter();
  encrypter.setPassphrase(recipient);
  encrypter.setScryptWorkFactor(2);
  assertBytes(await ageDecrypt(recipient, await encrypter.encrypt(data)), data);
});

test('a passphrase that only looks like a public key, or has a secret too, is taken', async () => {
  for (const passphrase of [
    'age1 is when I learnt to walk',
    recipient.slice(0, -1),
    text(`# public key: ${recipient}\n${identity}\n`),
    'ssh-rsa AAAAAAAA',
    '# age1',
  ]) {
    assertBytes(await ageDecrypt(passphrase, await ageEncrypt(passphrase, data, cheap)), data);
  }
});
