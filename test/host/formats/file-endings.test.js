// What is left of an unfinished file when a process or a Worker ends, and what a signal then does.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { engine } from 'fleetcipher';
import { encryptBytes } from 'fleetcipher/stream';
import { assertBytes, seeded } from '../../support/bytes.js';
import { scratch, until } from '../../support/command.js';

const random = seeded('file endings');
const key = random.bytes(32);
const plain = random.bytes(2_500_000);
const sealed = encryptBytes(key, plain);
const posix = { skip: process.platform === 'win32' };
const linux = { skip: process.platform !== 'linux' };

/** Makes a program's file system one that has no unnamed files, as on other systems than Linux. */
const NAMED = `
  const { openSync } = fs;
  fs.openSync = (path, flags, mode) => openSync(flags & 0o20000000 ? '' : path, flags, mode);`;
const NO_ADDON = `process.dlopen = () => { throw new Error('no addon'); };`;

const program = (before, main) => `
  const fs = require('node:fs');
  ${before}
  require('node:module').syncBuiltinESMExports();
  const key = fs.readFileSync('key');
  import('${import.meta.resolve('fleetcipher/file')}').then(async ({ decryptFile }) => { ${main} });`;

/** Starts a program that decrypts the first chunks from a pipe, and waits for more. */
async function stalled(t, before, after = '') {
  const folder = scratch(t, { key, start: sealed.subarray(0, 40_000) });
  await folder.shell('mkfifo pipe');
  const main = `
    fs.writeSync(fs.openSync('pipe', 'r+'), fs.readFileSync('start'));
    let isTold = false;
    decryptFile('pipe', 'out', { key, onProgress() {
      if (isTold) return;
      isTold = true;
      ${after}
      console.log('written');
    } });`;
  const running = folder.spawn(process.execPath, ['-e', program(before, main)]);
  await until(() => running.output().includes('written'), running.errors);
  const leftovers = () => folder.list().filter((name) => !['key', 'pipe', 'start'].includes(name));
  return { ...running, leftovers };
}

test('on Linux even SIGKILL leaves nothing, with the addon or without', linux, async (t) => {
  for (const before of ['', NO_ADDON]) {
    const { child, result, leftovers } = await stalled(t, before);
    child.kill('SIGKILL');
    await result;
    assert.deepEqual(leftovers(), []);
  }
});

test('a named file is removed, and then the signal ends the process', posix, async (t) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    const { child, result, leftovers } = await stalled(t, NAMED);
    assert.match(`${leftovers()}`, /^\.fleetcipher-\w+\.tmp$/);
    child.kill(signal);
    assert.equal((await result).signal, signal);
    assert.deepEqual(leftovers(), []);
  }
});

test("a program's own listeners decide what a signal does", posix, async (t) => {
  const graceful = `process.once('SIGTERM', () => setTimeout(() => process.exit(7), 20));`;
  const ifAlone = `process.on('SIGTERM', function last() {
    if (process.listenerCount('SIGTERM') > 1) return;
    process.off('SIGTERM', last);
    process.kill(process.pid, 'SIGTERM');
  });`;
  for (const [before, after, ending] of [
    [graceful, '', 7],
    ['', graceful.replace('once', 'prependOnceListener'), 7],
    [ifAlone, '', 'SIGTERM'],
    ['', ifAlone, 'SIGTERM'],
  ]) {
    const { child, result, leftovers } = await stalled(t, NAMED + before, after);
    child.kill('SIGTERM');
    const { status, signal } = await result;
    assert.equal(status ?? signal, ending);
    assert.deepEqual(leftovers(), []);
  }
});

test('each way of writing gives a private, whole file, and leaves no listener', async (t) => {
  const main = `
    const events = () => process.eventNames().map((name) => [name, process.listenerCount(name)]);
    const before = JSON.stringify(events());
    await decryptFile('sealed', 'new', { key });
    await decryptFile('sealed', 'old', { key, overwrite: true });
    for (let i = 0; i < 2; i++) await new Promise(setImmediate);
    require('node:assert').equal(JSON.stringify(events()), before);
    if (process.platform !== 'win32') require('node:assert').equal(fs.statSync('old').mode & 0o777, 0o600);`;
  for (const before of ['', NAMED, NO_ADDON]) {
    const { exec, read, list } = scratch(t, { key, sealed, old: 'old' });
    const { status, stderr } = await exec(process.execPath, ['-e', program(before, main)]);
    assert.equal(status, 0, stderr);
    for (const name of ['new', 'old']) assertBytes(read(name), plain);
    assert.deepEqual(list(), ['key', 'new', 'old', 'sealed']);
  }
});

test('a process that exits midway leaves nothing', async (t) => {
  const main = `decryptFile('sealed', 'out', { key, onProgress: () => process.exit(7) });`;
  for (const before of ['', NAMED]) {
    const { exec, list } = scratch(t, { sealed, key });
    assert.equal((await exec(process.execPath, ['-e', program(before, main)])).status, 7);
    assert.deepEqual(list(), ['key', 'sealed']);
  }
});

const needsAddon = { skip: engine().name !== 'native' && !process.env.CI && 'needs the addon' };

test('a stopped Worker leaves no plaintext, and keeps what it finished', needsAddon, async (t) => {
  const main = `
    fs.mkdirSync('dossier é');
    await decryptFile('sealed', 'done', { key });
    await decryptFile('sealed', 'dossier é/stopped', { key, onProgress() {
      require('node:worker_threads').parentPort.postMessage('written');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    } });`;
  const parent = `const worker = new worker_threads.Worker('./worker.cjs');
    worker.on('message', () => worker.terminate());`;
  for (const before of ['', NAMED]) {
    const { exec, path, read } = scratch(t, { key, sealed, 'worker.cjs': program(before, main) });
    const { status, stderr } = await exec(process.execPath, ['-e', parent]);
    assert.equal(status, 0, stderr);
    assert.deepEqual(readdirSync(path('dossier é')), []);
    assertBytes(read('done'), plain);
  }
});
