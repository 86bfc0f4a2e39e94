// Hosts and moments at which an engine must not be left broken.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { dist, root } from '../../../scripts/build/paths.js';
import { skipWithout } from '../../support/kdf-process.js';
import { temporaryFolder } from '../../support/package.js';

const node = (args, options) =>
  execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8', ...options }).trim();

const OVERFLOWS = `
  import assert from 'node:assert/strict';
  import { gcm } from 'fleetcipher/aes';
  import { xchacha20poly1305 } from 'fleetcipher/chacha';
  import { sha512 } from 'fleetcipher/hash';
  import { scrypt } from 'fleetcipher/kdf';
  const bytes = (length) => new Uint8Array(length).fill(length);
  for (const call of [
    () => gcm(bytes(32), bytes(12)).encrypt(bytes(3000)),
    () => xchacha20poly1305(bytes(32), bytes(24)).encrypt(bytes(3000)),
    () => sha512(bytes(3000)),
    () => scrypt('password', 'salt', { N: 4, r: 1, p: 1 }),
  ]) {
    const expected = call();
    // On the way back from an overflow, the call is tried at each depth until it has room.
    const dive = () => { try { return dive(); } catch { return call(); } };
    for (let i = 0; i < 20; i++) assert.deepEqual(dive(), expected);
    assert.deepEqual(call(), expected);
  }
  console.log('fit');`;

for (const engine of ['native', 'wasm', 'js']) {
  test(`${engine}: stack overflows within a call leave it fit`, {
    skip: engine !== 'js' && skipWithout(engine),
  }, () => {
    const env = { ...process.env, FLEETCIPHER_ENGINE: engine };
    assert.equal(node(['--input-type=module', '--eval', OVERFLOWS], { env }), 'fit');
  });
}

test('seal works while a V8 snapshot is built, and in the process that starts from it', {
  skip: skipWithout('native'),
}, () => {
  const cwd = temporaryFolder();
  const contents = `
    const { engine, open, seal } = require('fleetcipher');
    const key = new Uint8Array(32).fill(1);
    const sealed = seal(key, Uint8Array.of(7));
    require('node:v8').startupSnapshot.setDeserializeMainFunction(() => {
      console.log(open(key, sealed)[0], open(key, seal(key, Uint8Array.of(8)))[0]);
      console.log(engine().skipped[0]);
    });`;
  const stdin = { contents, resolveDir: root };
  const { outputFiles } = buildSync({ stdin, bundle: true, platform: 'node', write: false });
  writeFileSync(join(cwd, 'main.js'), outputFiles[0].text);
  const addon = `fleetcipher-${process.platform}-${process.arch}.node`;
  cpSync(join(dist, 'node', addon), join(cwd, addon));

  const blob = ['--no-warnings', '--snapshot-blob', 'main.blob'];
  node([...blob, '--build-snapshot', 'main.js'], { cwd });
  assert.equal(node(blob, { cwd }), '7 8\nnative: a V8 snapshot cannot hold an addon');
});
