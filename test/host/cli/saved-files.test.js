// Age files and passphrase files as people save them, given to the command and to `fleetcipher/file`.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ageEncrypt } from 'fleetcipher/age';
import { decryptFile, encryptFile } from 'fleetcipher/file';
import { hex } from '../../support/bytes.js';
import { assertFails, assertSucceeds, scratch } from '../../support/command.js';

const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../../fixtures/formats/${name}.json`, import.meta.url)));
const ENCRYPT = 'encrypt --work-factor 1 --passphrase-file';

test('armor from mail opens with the command, and with `lenient`', async (t) => {
  const { input, parameters, right } = fixture('armor-from-mail');
  const { utf16Hex, ...texts } = input;
  const files = { ...texts, utf16: hex(utf16Hex) };
  const { run, path, read } = scratch(t, { ...files, pass: parameters.passphrase });
  for (const name of Object.keys(files)) {
    const opened = assertSucceeds(await run(`decrypt --passphrase-file pass ${name}`));
    assert.equal(`${opened}`, right.text);
    const decrypt = (options) => decryptFile(path(name), path(`${name}.txt`), options);
    await assert.rejects(decrypt(parameters), { code: 'ERR_FORMAT', message: /"lenient"/ });
    await decrypt({ ...parameters, lenient: true });
    assert.equal(`${read(`${name}.txt`)}`, right.text);
  }
  const withKey = { key: new Uint8Array(32), lenient: true };
  await assert.rejects(decryptFile(path('quoted'), path('out'), withKey), /needs a passphrase/);
});

test('data from PowerShell or openssl is named, with no advice that cannot help', async (t) => {
  const redirected = hex(fixture('binary-through-powershell').input.fileHex);
  const { run } = scratch(t, {
    redirected,
    // The same damage with no age header, as a Cobblestone file has it.
    headless: Buffer.concat([redirected.subarray(0, 2), redirected.subarray(310)]),
    salted: `Salted__${'x'.repeat(100)}`,
    key: '0'.repeat(64),
  });
  for (const [line, cause] of [
    ['redirected', /PowerShell.*-o/],
    ['-k key headless', /PowerShell.*-o/],
    ['salted', /openssl/],
    ['-k key salted', /openssl/],
  ]) {
    const result = await run(`decrypt ${line}`);
    assertFails(result, 1, cause);
    assert.doesNotMatch(result.stderr, /-k/);
  }
});

test('a passphrase that only looks right decrypts, and does not encrypt', async (t) => {
  const { input, parameters, right } = fixture('passphrase-spellings');
  const { run } = scratch(t, {
    age: hex(input.ageFileHex),
    nfd: hex(input.nfdFileHex),
    nbsp: hex(input.nbspFileHex),
    spaced: `${parameters.passphraseNfc} \r\n`,
  });
  for (const [name, cause] of Object.entries({
    nfd: /has decomposed accents/,
    nbsp: /has no-break spaces/,
    spaced: /has white space at an end/,
  })) {
    assert.equal(
      `${assertSucceeds(await run(`decrypt --passphrase-file ${name} age`))}`,
      right.text,
    );
    assertFails(await run(`${ENCRYPT} ${name} age`), 1, cause);
  }
});

test('a public key is no passphrase to encrypt with', async (t) => {
  const name = Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20');
  const ssh = `ssh-ed25519 ${Buffer.concat([name, Buffer.alloc(32, 7)]).toString('base64')} me@pc`;
  const files = {
    commented: `# for backups\n${ssh}\n`,
    plain: 'data',
    ssh: `${ssh}\n`,
    utf16: Buffer.from(`\ufeff${ssh}\r\n`, 'utf16le'),
  };
  const other = await ageEncrypt('other', 'data', { workFactor: 1 });
  const { run, list, path } = scratch(t, files);
  for (const file of ['commented', 'ssh', 'utf16']) {
    assertFails(await run(`${ENCRYPT} ${file} -o out plain`), 1, /is an SSH public key/);
  }
  await assert.rejects(encryptFile(path('plain'), path('out'), { passphrase: ssh }), /public key/);
  assert.deepEqual(list(), Object.keys(files));
  // Decryption tries it like any other.
  assertFails(await run('decrypt --passphrase-file ssh', other), 1, /does not match/);
});
