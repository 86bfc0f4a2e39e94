// What is particular to age: its header, its armor, its work factor and its final chunk.

import assert from 'node:assert/strict';
import { createCipheriv, hkdfSync } from 'node:crypto';
import { test } from 'node:test';
import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';
import { load } from '../../oracles/index.js';
import { assertBytes, concat, range, seeded, text } from '../../support/bytes.js';
import { AGE, around, split, through } from '../../support/streams.js';

const age = await load('age-encryption');
const random = seeded('age');
const encrypt = (plaintext, options) =>
  through(ageEncryptStream('secret', { workFactor: 1, ...options }), plaintext);
const decrypt = (file, options) => through(ageDecryptStream('secret', options), file);
const toText = (bytes) => Buffer.from(bytes).toString('latin1');
const toBytes = (string) => Buffer.from(string, 'latin1');

const plaintext = random.bytes(100);
const binary = toText(await encrypt(plaintext));
const armored = toText(await encrypt(plaintext, { armor: true }));
const [, stanzaLine, bodyLine, macLine] = binary.split('\n');
const salt = stanzaLine.split(' ')[2];

const assertRefused = (file, code, message) =>
  assert.rejects(decrypt(toBytes(file)), { code, message }, JSON.stringify(file.slice(0, 300)));

/** Sets the lowest bit of the last digit, which in these lengths stands for no byte. */
const withStrayBit = (base64) =>
  base64.replace(/[^=](?==*$)/, (digit) => String.fromCharCode(digit.charCodeAt(0) + 1));

test('armor agrees with age-encryption at every length of last line and of block', async () => {
  const decrypter = new age.Decrypter();
  decrypter.addPassphrase('secret');
  for (const length of [...range(0, 49), ...around(AGE.chunk, [3]), 1_500_000]) {
    const data = random.bytes(length);
    const ours = await encrypt(data, { armor: true });
    const inner = age.armor.decode(toText(ours));
    assertBytes(await decrypter.decrypt(inner), data);
    assert.equal(toText(ours), age.armor.encode(inner));
    const pieces = split(ours, () => random.below(length < 49 ? 70 : 400_000));
    assertBytes(await decrypt(pieces), data);
  }
});

test('armor may have CRLF, white space around it, a byte-order mark or no last line end', async () => {
  for (const file of [
    armored.replaceAll('\n', '\r\n'),
    `\r\n \t\n  ${armored}\n\n \t\r\n`,
    `\xef\xbb\xbf${armored}`,
    armored.trimEnd(),
    `${' '.repeat(1024)}${armored}${'\n'.repeat(1023)}`,
  ]) {
    assertBytes(await decrypt(toBytes(file)), plaintext);
    assertBytes(await decrypt(split(toBytes(file), () => 1)), plaintext);
  }
});

test('armor that is not strict PEM is refused, with the line', async () => {
  const lines = armored.split('\n');
  const last = lines.length - 3;
  const edited = (index, edit) => lines.with(index, edit(lines[index])).join('\n');
  for (const [file, message] of [
    [edited(0, (line) => `${line} `), /line 1 .* straight after/],
    [edited(0, (line) => line.toLowerCase()), /not an age file/],
    [`Hello,\n${armored}`, /not an age file/],
    [edited(1, (line) => `\n${line}`), /line 2 .* is empty/],
    [edited(1, (line) => `Comment: abc\n${line}`), /line 2 .* base64/],
    [edited(2, (line) => `${line} `), /line 3 .* longer than 64/],
    [edited(2, (line) => `${line.slice(0, 32)}\n${line.slice(32)}`), /line 4 .* short line/],
    [edited(2, (line) => `*${line.slice(1)}`), /line 3 .* base64/],
    [edited(last, withStrayBit), /not canonical/],
    [edited(last, (line) => line.replaceAll('=', '')), /not canonical/],
    [edited(last + 1, () => '-----END PGP MESSAGE-----'), /is not "-----END AGE/],
    [`${armored}thanks\n`, /text after the end/],
    [armored + armored, /text after the end/],
    [toText(Buffer.from(`\ufeff${armored}`, 'utf16le')), /UTF-16/],
  ]) {
    await assertRefused(file, 'ERR_FORMAT', message);
  }
});

test('armor that is cut at any byte is truncated', async () => {
  await assertRefused('', 'ERR_TRUNCATED', /empty/);
  for (const length of range(1, armored.length - 1)) {
    await assertRefused(armored.slice(0, length), 'ERR_TRUNCATED', /truncated/);
  }
});

test('a header that breaks the grammar is refused', async () => {
  for (const [from, to, message] of [
    ['/v1', '/v2', /version/],
    ['/v1\n', '/v1\r\n', /CRLF/],
    [`${stanzaLine}\n${bodyLine}\n`, '', /does not start a stanza/],
    ['-> scrypt', '->  scrypt', /does not start a stanza/],
    [stanzaLine, `${stanzaLine} more`, /a salt and a work factor/],
    [stanzaLine, `-> scrypt ${salt}`, /a salt and a work factor/],
    ...[`${salt}==`, salt.slice(2), withStrayBit(salt)].map((bad) => [salt, bad, /salt/]),
    ...['0', '01', '+1', '-1', '1.0', '0x1', '1e1'].map((n) => [' 1\n', ` ${n}\n`, /decimal/]),
    ...[`${bodyLine}=`, `${bodyLine}A`, withStrayBit(bodyLine), ''].map((bad) => [
      bodyLine,
      bad,
      /body/,
    ]),
    [macLine, `-> X25519 ${bodyLine}\n${bodyLine}\n${macLine}`, /must be the only one/],
    [macLine, `${stanzaLine}\n${bodyLine}\n${macLine}`, /must be the only one/],
    ...[`${macLine} `, withStrayBit(macLine), '---'].map((bad) => [macLine, bad, /MAC/]),
  ]) {
    await assertRefused(binary.replace(from, to), 'ERR_FORMAT', message);
  }
  await assertRefused(binary.replace(macLine, `--- ${bodyLine}`), 'ERR_AUTHENTICATION', /MAC/);
});

test('endless lines and white space are refused without being read', async () => {
  for (const [start, filler, code] of [
    ['age-encryption.org/', 'v', 'ERR_LIMIT'],
    ['age-encryption.org/v1\n-> scrypt ', 'A', 'ERR_LIMIT'],
    ['age-encryption.org/v1\n', '-> a\n\n', 'ERR_FORMAT'],
    ['-----BEGIN AGE ENCRYPTED FILE-----\n', 'A', 'ERR_FORMAT'],
    ['', ' ', 'ERR_LIMIT'],
    [armored, '\n', 'ERR_LIMIT'],
  ]) {
    let pulls = 0;
    const endless = new ReadableStream({
      pull(controller) {
        if (pulls === 50) controller.error(new Error('read too far'));
        else controller.enqueue(toBytes(pulls++ === 0 ? start : filler.repeat(1000)));
      },
    });
    const output = endless.pipeThrough(ageDecryptStream('secret'));
    await assert.rejects(output.pipeTo(new WritableStream()), { code });
  }
});

test('a file for a public key gets an error that says so', async () => {
  for (const identity of [await age.generateX25519Identity(), await age.generateHybridIdentity()]) {
    const encrypter = new age.Encrypter();
    const recipient = await age.identityToRecipient(identity);
    for (const _ of range(0, 3)) encrypter.addRecipient(recipient);
    const file = await encrypter.encrypt(plaintext);
    for (const form of [toText(file), age.armor.encode(file)]) {
      await assertRefused(form, 'ERR_FORMAT', /public key/);
    }
  }
});

test('the work factor is written, and is checked against its maximum', async () => {
  const file = await encrypt(plaintext, { workFactor: 10 });
  assert.match(toText(file), /^-> scrypt \S{22} 10$/m);
  assertBytes(await decrypt(file, { maxWorkFactor: 10 }), plaintext);
  await assert.rejects(decrypt(file, { maxWorkFactor: 9 }), { code: 'ERR_LIMIT' });
  for (const factor of ['21', '64', '9'.repeat(400)]) {
    await assertRefused(binary.replace(' 1\n', ` ${factor}\n`), 'ERR_LIMIT', /maximum of 20/);
  }
  const costly = toBytes(binary.replace(' 1\n', ' 22\n'));
  await assert.rejects(decrypt(costly, { maxWorkFactor: 30 }), /maximum of 21/);
  assert.throws(() => ageEncryptStream('secret', { workFactor: 21 }), { code: 'ERR_LIMIT' });
});

test('wrong arguments are refused at the call', () => {
  const code = 'ERR_INVALID_ARGUMENT';
  for (const passphrase of ['', text(''), '\udc00', 5, undefined]) {
    assert.throws(() => ageEncryptStream(passphrase), { code });
    assert.throws(() => ageDecryptStream(passphrase), { code });
  }
  for (const options of [{ workFactor: 0 }, { workFactor: '9' }, { armor: 1 }, { context: 'a' }]) {
    assert.throws(() => ageEncryptStream('secret', options), { code });
  }
  assert.throws(() => ageDecryptStream('secret', { maxWorkFactor: 1.5 }), { code });
});

test('an empty final chunk after data is refused, even when its tag is right', async () => {
  const file = await encrypt(random.bytes(AGE.chunk + 1));
  const decrypter = new age.Decrypter();
  decrypter.addPassphrase('secret');
  const fileKey = await decrypter.decryptHeader(file.subarray(0, AGE.header - 16));
  const nonce = file.subarray(AGE.header - 16, AGE.header);
  const key = Buffer.from(hkdfSync('sha256', fileKey, nonce, 'payload', 32));

  function endingIn(last) {
    const finalNonce = Buffer.from('000000000000000000000101', 'hex');
    const cipher = createCipheriv('chacha20-poly1305', key, finalNonce, { authTagLength: 16 });
    const sealed = [cipher.update(last), cipher.final(), cipher.getAuthTag()];
    return concat(file.subarray(0, AGE.header + AGE.sealed), ...sealed);
  }
  assert.equal((await decrypt(endingIn(text('ab')))).length, AGE.chunk + 2);
  await assert.rejects(decrypt(endingIn(text(''))), /empty chunk/);
});
