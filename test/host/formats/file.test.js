import assert from 'node:assert/strict';
import {
  appendFileSync,
  chmodSync,
  chownSync,
  linkSync,
  lstatSync,
  mkdirSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { decryptFile, encryptFile } from 'fleetcipher/file';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { assertBytes, seeded, withBitFlipped } from '../../support/bytes.js';
import { assertSucceeds, scratch } from '../../support/command.js';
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

test('plaintext is private, and ciphertext keeps its mode', posix, async (t) => {
  const { path } = scratch(t, { sealed, public: '', private: '' });
  const mode = (name) => statSync(path(name)).mode & 0o777;
  chmodSync(path('public'), 0o644);
  chmodSync(path('private'), 0o600);
  await decryptFile(path('sealed'), path('public'), { key, overwrite: true });
  await encryptFile(path('public'), path('private'), { key, overwrite: true });
  assert.deepEqual([mode('public'), mode('private')], [0o600, 0o600]);
});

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
    for (const to of [1, '', 'a\0b', path('caf\ufffd'), path('caf\ud800'), new URL('data:,')]) {
      await assert.rejects(convert(path('plain'), to, { key }), { code });
      await assert.rejects(convert(to, path('out'), { key }), { code });
    }
    await assert.rejects(convert(path('plain'), path('out'), { key }, { context: 'a' }), { code });
  }
  for (const options of [{ key, context: 'caf\ufffd' }, { key: new Uint8Array(32) }]) {
    await assert.rejects(encryptFile(path('plain'), path('out'), options), { code });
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

test('an input that changes while it is encrypted leaves the old backup', async (t) => {
  for (const change of [
    (file) => truncateSync(file, 1000),
    (file) => writeFileSync(file, random.bytes(plain.length)),
    (file) => writeFileSync(file, random.bytes(plain.length + 1)),
    (file) => appendFileSync(file, 'one more line\n'),
  ]) {
    const { path, read, list } = scratch(t, { plain, backup: 'precious' });
    utimesSync(path('plain'), 1, 1);
    let reports = 0;
    const onProgress = () => reports++ === 0 && change(path('plain'));
    await assert.rejects(
      encryptFile(path('plain'), path('backup'), { key, overwrite: true, onProgress }),
      { code: 'ERR_INPUT_CHANGED', message: /changed while it was read.*through a pipe/ },
    );
    assert.equal(`${read('backup')}`, 'precious');
    assert.deepEqual(list(), ['backup', 'plain']);
  }
});

test('calls that are aborted at stalled named pipes hold no thread', posix, async (t) => {
  const { shell, exec, list } = scratch(t);
  await shell('mkfifo in out');
  const program = fileURLToPath(new URL('../../support/stalled-pipes.js', import.meta.url));
  assert.equal(`${assertSucceeds(await exec(process.execPath, [program]))}`, 'done\n');
  assert.deepEqual(list(), ['in', 'opened', 'out', 'plain']);
});

test('a named pipe whose writer sends nothing is an empty input', posix, async (t) => {
  const { shell, path, read } = scratch(t);
  await shell('mkfifo pipe');
  await Promise.all([encryptFile(path('pipe'), path('out'), { key }), shell(': > pipe')]);
  assert.equal((await through(decryptStream(key), read('out'))).length, 0);
});

test('more files at once than the budget has buffers for keep their bytes apart', async (t) => {
  const contents = Array.from({ length: 12 }, (_, i) => Buffer.alloc(5 * 2 ** 20 + i, i));
  const { path, read } = scratch(t, Object.fromEntries(contents.entries()));
  async function roundTrip(content, i) {
    await encryptFile(path(`${i}`), path(`${i}.enc`), { key });
    await decryptFile(path(`${i}.enc`), path(`${i}.copy`), { key });
    assert.ok(content.equals(read(`${i}.copy`)), `file ${i}`);
  }
  await Promise.all(contents.map(roundTrip));
});
