// Real dependants of @noble/ciphers 1.3, 2.1 and 2.5, with and without an npm override.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { releaseTarball, run } from '../../support/package.js';
import { installApps } from './apps.js';

const folders = { noble: installApps(), fleetcipher: installApps(releaseTarball()) };

/** The real name of each package that is installed as @noble/ciphers. */
const installedIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith('node_modules/@noble/ciphers/package.json'))
    .map((path) => JSON.parse(readFileSync(join(folder, path), 'utf8')).name);

test('the override replaces every copy of noble, with the native engine', () => {
  assert.deepEqual(installedIn(folders.noble), Array(3).fill('@noble/ciphers'));
  assert.deepEqual([...new Set(installedIn(folders.fleetcipher))], ['fleetcipher']);
  const args = ['-p', "require('@noble/ciphers').engine().name"];
  const cwd = join(folders.fleetcipher, 'node_modules', 'ethereum-cryptography');
  assert.equal(run(process.execPath, args, { cwd }).stdout, 'native\n');
});

for (const [writer, reader] of [Object.keys(folders), Object.keys(folders).reverse()]) {
  test(`on ${reader}, each package reads what it wrote on ${writer}`, () => {
    const file = join(folders[writer], 'written.json');
    const exchange = (command, name) =>
      run(process.execPath, ['exchange.js', command, file], { cwd: folders[name] }).stdout;
    exchange('write', writer);
    const results = Object.entries(JSON.parse(exchange('read', reader)));
    assert.equal(results.length, 7);
    assert.deepEqual(
      results.filter(([, isRight]) => !isRight),
      [],
    );
  });
}
