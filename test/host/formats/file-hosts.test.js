// Files on hosts and file systems that lack something.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { engine } from 'fleetcipher';
import { decryptFile } from 'fleetcipher/file';
import { encryptStream } from 'fleetcipher/stream';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';
import { CLI, scratch } from '../../support/command.js';
import { through } from '../../support/streams.js';

const random = seeded('file hosts');
const key = random.bytes(32);
const plain = random.bytes(100_000);
const sealed = await through(encryptStream(key), plain);

const systemError = (code, syscall) =>
  Object.assign(new Error(`${code}: it failed, ${syscall}`), { code, syscall });

function replace(t, owner, name, implementation) {
  const { mock } = t.mock.method(owner, name, implementation);
  syncBuiltinESMExports();
  t.after(() => {
    mock.restore();
    syncBuiltinESMExports();
  });
  return mock;
}

test("the command writes a file under Node's permission model", async (t) => {
  const { exec, read, path, list } = scratch(t, { key: toHex(key), sealed });
  const isStable = process.allowedNodeEnvironmentFlags.has('--permission');
  const { status, stderr } = await exec(process.execPath, [
    isStable ? '--permission' : '--experimental-permission',
    '--allow-fs-read=*',
    `--allow-fs-write=${fs.realpathSync(path('.'))}`,
    CLI,
    ...'decrypt -k key -o opened sealed'.split(' '),
  ]);
  assert.equal(status, 0, stderr);
  assertBytes(read('opened'), plain);
  assert.deepEqual(list(), ['key', 'opened', 'sealed']);
});

test('a file system that cannot sync is written to, but a sync that fails is a failure', async (t) => {
  const { path, read, list } = scratch(t, { sealed });
  let code;
  const fsync = replace(t, fs, 'fsync', (_, done) => done(systemError(code, 'fsync')));
  for (code of ['EIO', 'ENOSPC', 'EDQUOT', 'EROFS']) {
    await assert.rejects(decryptFile(path('sealed'), path('opened'), { key }), { code });
    assert.deepEqual(list(), ['sealed']);
  }
  for (code of ['EINVAL', 'ENOTSUP', 'ENOSYS', 'EISDIR']) {
    fsync.resetCalls();
    await decryptFile(path('sealed'), path(code), { key });
    assertBytes(read(code), plain);
    assert.ok(fsync.callCount() > 0);
  }
});

test('a volume whose paths the system cannot resolve, as a RAM disk on Windows', async (t) => {
  const { path, read, list } = scratch(t, { sealed, old: 'old' });
  replace(t, fs.realpathSync, 'native', () => {
    throw systemError('EISDIR', 'realpath');
  });
  for (const name of ['new', 'old']) {
    await decryptFile(path('sealed'), path(name), { key, overwrite: true });
    assertBytes(read(name), plain);
  }
  await assert.rejects(decryptFile(path('sealed'), path('no/out'), { key }), { code: 'ENOENT' });
  assert.deepEqual(list(), ['new', 'old', 'sealed']);
});

const needsAddon = { skip: engine().name !== 'native' && !process.env.CI && 'needs the addon' };

test('the addon takes no other file to remove or to make', needsAddon, () => {
  const module = { exports: {} };
  process.dlopen(module, join(CLI, `../fleetcipher-${process.platform}-${process.arch}.node`));
  const name = '.fleetcipher-0123456789abcdef.tmp';
  for (const path of [undefined, 7, '', 'notes.txt', `notes.txt\0${name}`, `${name}/..`]) {
    assert.throws(() => module.exports.removeAtEnd(path), { code: 'ERR_INVALID_ARGUMENT' });
    if (process.platform !== 'linux') continue;
    for (const pair of [
      ['/proc/self/fd/0', path],
      [path, name],
    ]) {
      assert.throws(() => module.exports.linkUnnamed(...pair), { code: 'ERR_INVALID_ARGUMENT' });
    }
  }
});
