import assert from 'node:assert/strict';
import {
  chmodSync,
  chownSync,
  linkSync,
  lstatSync,
  mkdirSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { decryptFile, encryptFile } from 'fleetcipher/file';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { assertBytes, seeded, withBitFlipped } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';
import { through } from '../../support/streams.js';

const random = seeded('file');
const key = random.bytes(32);
const plain = random.bytes(1_500_000);
const sealed = await through(encryptStream(key), plain);
const posix = { skip: process.platform === 'win32' };

test('files round-trip in each format, with progress that ends at the total', async (t) => {
  const passphrase = 'secret';
  for (const [secret, settings] of [
    [{ key, context: 'backup' }, {}],
    [{ passphrase }, { workFactor: 1 }],
    [{ passphrase }, { workFactor: 1, armor: true }],
  ]) {
    for (const data of [plain, plain.subarray(0, 0)]) {
      const { path, read, list } = scratch(t, { plain: data });
      const reports = [];
      const onProgress = (report) => reports.push(report);
      await encryptFile(path('plain'), path('sealed'), { ...secret, ...settings, onProgress });
      await decryptFile(pathToFileURL(path('sealed')), pathToFileURL(path('opened')), secret);
      assertBytes(read('opened'), data);
      assert.deepEqual(list(), ['opened', 'plain', 'sealed']);
      assert.deepEqual(reports.at(-1), { bytes: data.length, total: data.length });
      assert.ok(reports.every(({ bytes }, i) => i === 0 || bytes >= reports[i - 1].bytes));
      if (secret.key)
        assertBytes(await through(decryptStream(key, { context: 'backup' }), read('sealed')), data);
    }
  }
});

test('a failure leaves no new file, and the target as it was', async (t) => {
  const files = {
    sealed,
    damaged: withBitFlipped(sealed, 8 * 1_400_000),
    short: sealed.subarray(0, 56 + 80 * 16400),
    target: 'precious',
  };
  const { path, read, list } = scratch(t, files);
  const broken = new Error('from the callback');
  const onProgress = () => {
    throw broken;
  };
  for (const [from, options, expected] of [
    ['sealed', { key: random.bytes(32) }, { code: 'ERR_AUTHENTICATION' }],
    ['sealed', { passphrase: 'secret' }, { code: 'ERR_FORMAT' }],
    ['damaged', { key }, { code: 'ERR_AUTHENTICATION' }],
    ['short', { key }, { code: 'ERR_TRUNCATED' }],
    ['absent', { key }, { code: 'ENOENT', message: /cannot read ".*absent": no such file/ }],
    ['.', { key }, { code: 'EISDIR' }],
    ['sealed', { key, onProgress }, broken],
    ['sealed', { key, signal: AbortSignal.abort(broken) }, broken],
  ]) {
    for (const to of ['target', 'new']) {
      await assert.rejects(
        decryptFile(path(from), path(to), { ...options, overwrite: true }),
        expected,
      );
      assert.deepEqual(list(), Object.keys(files).sort());
      assert.equal(read('target').toString(), 'precious');
    }
  }
});

test('an abort at the first or the last moment leaves nothing', async (t) => {
  const { path, list } = scratch(t, { sealed });
  for (const from of [0, sealed.length]) {
    const controller = new AbortController();
    const onProgress = ({ bytes }) => bytes >= from && controller.abort();
    const options = { key, onProgress, signal: controller.signal };
    await assert.rejects(decryptFile(path('sealed'), path('out'), options), { name: 'AbortError' });
    assert.deepEqual(list(), ['sealed']);
  }
});

test('a process that exits midway leaves nothing', async (t) => {
  const { exec, list } = scratch(t, { sealed, key });
  const program = `
    import { readFileSync } from 'node:fs';
    import { decryptFile } from '${import.meta.resolve('fleetcipher/file')}';
    decryptFile('sealed', 'out', { key: readFileSync('key'), onProgress: () => process.exit(7) });`;
  const { status } = await exec(process.execPath, ['--input-type=module'], program);
  assert.equal(status, 7);
  assert.deepEqual(list(), ['key', 'sealed']);
});

test('a target is replaced only on request, even one that appears midway', async (t) => {
  const { path, read, write, list } = scratch(t, { sealed, target: 'precious' });
  await assert.rejects(decryptFile(path('sealed'), path('target'), { key }), { code: 'EEXIST' });
  const onProgress = () => write('late', 'precious');
  await assert.rejects(decryptFile(path('sealed'), path('late'), { key, onProgress }), {
    code: 'EEXIST',
  });
  assert.equal(`${read('target')} ${read('late')}`, 'precious precious');
  await decryptFile(path('sealed'), path('target'), { key, overwrite: true });
  assertBytes(read('target'), plain);
  assert.deepEqual(list(), ['late', 'sealed', 'target']);
});

test('the input is never the target, by any name', posix, async (t) => {
  const { path, read } = scratch(t, { plain });
  symlinkSync('plain', path('soft'));
  linkSync(path('plain'), path('hard'));
  for (const to of ['plain', 'soft', 'hard']) {
    const call = encryptFile(path('plain'), path(to), { key, overwrite: true });
    await assert.rejects(call, { code: 'ERR_INVALID_ARGUMENT', message: /same file as the input/ });
  }
  assertBytes(read('plain'), plain);
});

test(
  'plaintext is private from its first byte, and ciphertext keeps its mode',
  posix,
  async (t) => {
    const { path, list } = scratch(t, { sealed, public: '', private: '' });
    const mode = (name) => statSync(path(name)).mode & 0o777;
    chmodSync(path('public'), 0o644);
    chmodSync(path('private'), 0o600);
    const onProgress = () =>
      assert.equal(mode(list().find((name) => name.endsWith('.tmp'))), 0o600);
    await decryptFile(path('sealed'), path('public'), { key, overwrite: true, onProgress });
    await encryptFile(path('public'), path('private'), { key, overwrite: true });
    assert.deepEqual([mode('public'), mode('private')], [0o600, 0o600]);
  },
);

test('links, devices, folders and long names are handled as targets', posix, async (t) => {
  const { path, read } = scratch(t, { sealed, real: 'old' });
  const decrypt = (to, overwrite) => decryptFile(path('sealed'), to, { key, overwrite });
  symlinkSync('real', path('link'));
  await decrypt(path('link'), true);
  assert.ok(lstatSync(path('link')).isSymbolicLink());
  assertBytes(read('real'), plain);

  symlinkSync('nowhere', path('dangling'));
  await assert.rejects(decrypt(path('dangling')), { code: 'EEXIST' });
  mkdirSync(path('folder'));
  await assert.rejects(decrypt(path('folder'), true), { code: 'EISDIR' });
  await assert.rejects(decrypt(path('absent/out')), { code: 'ENOENT', message: /absent\/out/ });
  await decrypt(path('n'.repeat(255)));
  assertBytes(read('n'.repeat(255)), plain);
});

test('wrong arguments are refused before any file is touched', async (t) => {
  const { path, list } = scratch(t, { plain });
  const code = 'ERR_INVALID_ARGUMENT';
  for (const convert of [encryptFile, decryptFile]) {
    for (const options of [
      undefined,
      { key, passphrase: 'secret' },
      { key: 'secret' },
      { passphrase: 'secret', context: 'a' },
      { key, armor: true },
      { key, force: true },
      { key, overwrite: 'no' },
      { key, onProgress: true },
      { key, signal: {} },
    ]) {
      await assert.rejects(convert(path('plain'), path('out'), options), { code });
    }
    for (const to of [1, '', 'a\0b', new URL('data:,')]) {
      await assert.rejects(convert(path('plain'), to, { key }), { code });
    }
  }
  assert.deepEqual(list(), ['plain']);
});

test('a dangling link stays, and the file at its end is made', posix, async (t) => {
  const { path, read } = scratch(t, { sealed });
  const decrypt = (to) => decryptFile(path('sealed'), path(to), { key, overwrite: true });
  mkdirSync(path('deep/er'), { recursive: true });
  symlinkSync('deep/er', path('short'));
  symlinkSync('short/../second', path('first'));
  symlinkSync('end', path('deep/second'));
  await decrypt('first');
  assertBytes(read('deep/end'), plain);
  assert.ok(['first', 'deep/second'].every((name) => lstatSync(path(name)).isSymbolicLink()));

  symlinkSync('unmounted/out', path('lost'));
  await assert.rejects(decrypt('lost'), { code: 'ENOENT' });
  symlinkSync('loop', path('loop'));
  await assert.rejects(decrypt('loop'), { code: 'ELOOP' });
});

const root = { skip: process.getuid?.() !== 0 && 'only root can give a file away' };

test('a replaced file keeps its owner, unless anyone could have put it there', root, async (t) => {
  const { path } = scratch(t, { sealed, theirs: '' });
  async function ownerAfterReplacing() {
    chownSync(path('theirs'), 1234, 5678);
    await decryptFile(path('sealed'), path('theirs'), { key, overwrite: true });
    const { uid, gid, mode } = statSync(path('theirs'));
    return [uid, gid, mode & 0o777];
  }
  assert.deepEqual(await ownerAfterReplacing(), [1234, 5678, 0o600]);
  chmodSync(path('.'), 0o1777);
  assert.deepEqual(await ownerAfterReplacing(), [0, process.getgid(), 0o600]);
});

test('an abort ends a wait on a named pipe, and lets the process exit', posix, async (t) => {
  const { shell, list } = scratch(t, { key });
  const program = `
    import { openSync, readFileSync } from 'node:fs';
    import { encryptFile } from '${import.meta.resolve('fleetcipher/file')}';
    for (const hasWriter of [false, true]) {
      const controller = new AbortController();
      setTimeout(() => controller.abort('stopped'), 50);
      const options = { key: readFileSync('key'), signal: controller.signal };
      await encryptFile('pipe', 'out', options).catch(console.log);
      if (!hasWriter) openSync('pipe', 'r+');
    }
    process.exitCode = 7;`;
  const line = 'mkfifo pipe; exec "$NODE" --input-type=module';
  const { status, stdout } = await shell(line, program);
  assert.deepEqual([status, `${stdout}`], [7, 'stopped\nstopped\n']);
  assert.deepEqual(list(), ['key', 'pipe']);
});

test('an input that is rewritten while it is encrypted gets a warning', async (t) => {
  const { path } = scratch(t, { plain });
  const { mock } = t.mock.method(process, 'emitWarning', () => {});
  await encryptFile(path('plain'), path('calm'), { key });
  assert.equal(mock.callCount(), 0);
  const onProgress = () => utimesSync(path('plain'), 1, 1);
  await encryptFile(path('plain'), path('torn'), { key, onProgress });
  assert.match(mock.calls[0].arguments[0], /plain" shrank or changed while it was read/);
});
