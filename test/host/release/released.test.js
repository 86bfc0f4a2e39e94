// The two promises: a released name stays, and stored data opens.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { open } from 'fleetcipher';
import { assertBytes, hex, text } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';

const stored = (name) => readFileSync(new URL(`../../fixtures/released/${name}`, import.meta.url));
const counting = (length) => Uint8Array.from({ length }, (_, i) => i % 251);

/** Makes the object that a line of `names.txt` is about. */
const CALLS = {
  '': (value) => value,
  '()': (value, key) => value(key, ...(value.nonceLength ? [counting(value.nonceLength)] : [])),
  '.withKey()': (value, key) => value.withKey(key),
  '.create()': (value, key) => value.create(key),
};

function made(call, value) {
  for (const key of [counting(32), counting(16)]) {
    try {
      return CALLS[call](value, key);
    } catch {
      // It takes another key, or none.
    }
  }
  return CALLS[call](value);
}

async function missingNames(lines, load) {
  const missing = [];
  for (const [subpath, path, ...members] of lines.map((line) => line.split(' '))) {
    const [, name, call] = /^([\w$]+)(.*)$/.exec(path);
    const value = (await load(subpath))[name];
    if (value === undefined) missing.push(name);
    const absent = members.filter((member) => !(member in Object(made(call, value))));
    missing.push(...absent.map((member) => `${path}.${member}`));
  }
  return missing;
}

const LOADERS = { import: (path) => import(path), require: createRequire(import.meta.url) };

for (const [way, load] of Object.entries(LOADERS)) {
  test(`every released name is there by ${way}`, async () => {
    const lines = stored('names.txt').toString().trim().split(/\r?\n/);
    assert.deepEqual(await missingNames(lines, load), []);
  });
}

test('control: a name that has gone is caught', async () => {
  const lines = ['fleetcipher gone', 'fleetcipher/aes gcm() encrypt lost'];
  assert.deepEqual(await missingNames(lines, LOADERS.import), ['gone', 'gcm().lost']);
});

test('a released sealed message opens', () => {
  const key = hex(stored('secret.key').toString().trim());
  assertBytes(open(key, stored('sealed.bin'), text('row 7')), counting(100));
});

const COMMANDS = {
  'cobblestone.enc': '-k secret.key --context backup',
  'passphrase.age': '--passphrase-file passphrase',
};

for (const [file, flags] of Object.entries(COMMANDS)) {
  test(`the command opens the released ${file}`, async (t) => {
    const secrets = { 'secret.key': stored('secret.key'), passphrase: 'correct horse\n' };
    const { status, stdout, stderr } = await scratch(t, secrets).run(
      `decrypt ${flags}`,
      stored(file),
    );
    assert.equal(status, 0, stderr);
    assertBytes(stdout, counting(20_000));
  });
}
