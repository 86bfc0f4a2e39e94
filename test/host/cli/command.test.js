// The command, as a process. What needs a terminal is in test/ci/formats.

import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { engine } from 'fleetcipher';
import { ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { assertBytes, hex, seeded, toHex, withBitFlipped } from '../../support/bytes.js';
import { assertFails, assertSucceeds, scratch, until } from '../../support/command.js';
import { through } from '../../support/streams.js';

const random = seeded('command');
const secret = random.bytes(32);
const key = `${toHex(secret)}\n`;
const plain = random.bytes(1_500_000);
const sealed = await through(encryptStream(secret), plain);
const posix = { skip: process.platform === 'win32' };

test('--help, --version and info', async (t) => {
  const { run } = scratch(t);
  const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url)));
  assert.match(`${assertSucceeds(await run('encrypt --help'))}`, /--passphrase-file FILE/);
  assert.equal(`${assertSucceeds(await run('--version'))}`, `fleetcipher ${version}\n`);
  assert.match(`${assertSucceeds(await run('info'))}`, new RegExp(`engine: +${engine().name}`));
});

test('a new key encrypts and decrypts files, and is never replaced', async (t) => {
  const { run, read, path, list } = scratch(t, { plain });
  assertSucceeds(await run('keygen -o key'));
  const made = read('key').toString();
  assert.match(made, /^[0-9a-f]{64}\n$/);
  assertFails(await run('keygen -o key'), 1, /already exists/);

  assertSucceeds(await run('encrypt -k key --context a -o sealed plain'));
  const stream = decryptStream(hex(made.trim()), { context: 'a' });
  assertBytes(await through(stream, read('sealed')), plain);
  assertFails(await run('decrypt -k key -o opened sealed'), 1, /key or context does not match/);
  assertSucceeds(await run('decrypt -k key --context a -o opened sealed'));
  assertBytes(read('opened'), plain);
  assert.deepEqual(list(), ['key', 'opened', 'plain', 'sealed']);
  for (const name of posix.skip ? [] : ['key', 'opened']) {
    assert.equal(statSync(path(name)).mode & 0o777, 0o600);
  }
});

test('standard input and output work as pipes and as files', posix, async (t) => {
  const { shell, read } = scratch(t, { key, plain, pass: 'secret\n' });
  const line = 'fleetcipher encrypt -k key < plain | fleetcipher decrypt -k key -o - - > opened';
  assertSucceeds(await shell(line));
  assertBytes(read('opened'), plain);
  const armored = assertSucceeds(
    await shell('fleetcipher encrypt --passphrase-file pass -a --work-factor 2', plain),
  );
  assert.match(`${armored}`, /^-----BEGIN AGE ENCRYPTED FILE-----\n/);
  assertBytes(
    assertSucceeds(await shell('fleetcipher decrypt --passphrase-file pass', armored)),
    plain,
  );
});

test('mistakes in the command line have status 2, and write nothing', async (t) => {
  const { run, list } = scratch(t, { key, plain });
  const cases = [
    ['', /no command/],
    ['constructor', /unknown command/],
    ['\x1b[2J', /unknown command "%1B\[2J"/],
    ['decrypt --\x1b[2J', /unknown option '--%1B\[2J'/],
    ['encrypt -o out plain', /needs -k/],
    ['encrypt -k key -p plain', /only one of -k and -p/],
    ['encrypt -k key -k other plain', /-k is given twice/],
    ['encrypt -k key -a plain', /-a needs a passphrase/],
    ['encrypt -p --context a plain', /--context needs -k/],
    ['encrypt -p --work-factor 21 plain', /at most 20/],
    ['encrypt -k key plain out', /one input/],
    ['encrypt -k key --output= plain', /empty/],
    ['decrypt --nope', /unknown option '--nope'/],
    ['keygen -f -o key', /does not take -f/],
  ];
  for (const [line, message] of cases) {
    const result = await run(line);
    assertFails(result, 2, message);
    assert.equal(result.stdout.length, 0);
  }
  assert.deepEqual(list(), ['key', 'plain']);
});

test('the wrong kind of secret gets advice', posix, async (t) => {
  const age = await through(ageEncryptStream('secret', { workFactor: 2 }), secret);
  const { run } = scratch(t, { key, sealed, age });
  assertFails(await run('decrypt -k key age'), 1, /is an age file.*leave out -k/);
  assertFails(await run('decrypt sealed'), 1, /not an age file.*-k KEYFILE/);
  assertFails(await run('decrypt --passphrase-file key sealed'), 1, /not an age file.*-k KEYFILE/);
  assertFails(await run('decrypt age'), 1, /no terminal.*--passphrase-file/);
  assertFails(await run('decrypt --max-work-factor 1 age'), 1, /work factor is 2/);
});

test('nothing is overwritten without -f, and never the input or a secret', posix, async (t) => {
  const files = { key, pass: 'secret', plain: 'data', target: 'precious' };
  const { shell, read } = scratch(t, files);
  for (const [line, message] of [
    ['-k key -o target plain', /already exists \(-f/],
    ['-k key -f -o ./key plain', /same file as the key file/],
    ['--passphrase-file pass -f -o pass plain', /same file as the passphrase file/],
    ['-k key -f -o plain < plain', /same file as the input/],
    ['-k key plain >> plain', /same file as the input/],
  ]) {
    assertFails(await shell(`fleetcipher encrypt ${line}`), 1, message);
  }
  for (const [name, content] of Object.entries(files)) assert.equal(`${read(name)}`, content);
  assertFails(await shell('cat key | fleetcipher encrypt -k /dev/stdin'), 2, /same pipe/);
  assertSucceeds(await shell('fleetcipher encrypt -k key -f -o target plain'));
  assert.equal(read('target').length, 56 + 4 + 16);
});

test('damage ends the command at once, after the chunks before it', async (t) => {
  const { child, result } = scratch(t, { key }).start('decrypt -k key');
  // The input stays open.
  child.stdin.write(withBitFlipped(sealed.subarray(0, 56 + 3 * 16400), 8 * (56 + 2 * 16400)));
  assertFails(await result, 1, /chunk at offset 32856 is bad/);
  assertBytes((await result).stdout, plain.subarray(0, 2 * 16384));
});

test('a file that cannot grow is a failure, and leaves the target as it was', posix, async (t) => {
  const small = await through(encryptStream(secret), plain.subarray(0, 5000));
  const { shell, read, list } = scratch(t, { key, sealed, small, target: 'precious' });
  const limited = (line) => shell(`ulimit -f 4; fleetcipher decrypt -k key ${line}`);
  assertFails(await limited('-f -o target sealed'), 1, /cannot write "target": file too large/);
  assert.equal(`${read('target')}`, 'precious');
  assert.deepEqual(list(), ['key', 'sealed', 'small', 'target']);
  // Here it is the last write that is cut short.
  assertFails(await limited('small > redirected'), 1, /cannot write standard output/);
});

test('a signal leaves no partial plaintext, and the target as it was', posix, async (t) => {
  const { start, list, read, path } = scratch(t, { key, target: 'precious' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    const { child, result } = start('decrypt -k key -f -o target');
    child.stdin.write(sealed.subarray(0, 100_000));
    await until(() => list().some((name) => statSync(path(name)).size > 16384), list);
    child.kill(signal);
    assert.equal((await result).signal, signal);
    assert.deepEqual(list(), ['key', 'target']);
    assert.equal(`${read('target')}`, 'precious');
  }
});

test('a closed pipe ends quietly, and a named pipe stays a pipe', posix, async (t) => {
  const { shell, path } = scratch(t, { key, sealed });
  const piped = await shell('{ fleetcipher decrypt -k key sealed; echo $? >&2; } | head -c 10');
  assert.equal(piped.stderr, '0\n');
  assertBytes(piped.stdout, plain.subarray(0, 10));

  const named = await shell(
    'mkfifo pipe; cat pipe & fleetcipher decrypt -k key -o pipe sealed; wait',
  );
  assertBytes(assertSucceeds(named), plain);
  assert.ok(statSync(path('pipe')).isFIFO());
});

test('the command reads secret files, and names the file that it refuses', async (t) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le');
  const { run } = scratch(t, {
    sealed,
    age: await through(ageEncryptStream('pässword ', { workFactor: 1 }), secret),
    key: utf16(key.trim().toUpperCase()),
    pass: utf16('pässword '),
    two: key + key,
  });
  assertBytes(assertSucceeds(await run('decrypt -k key sealed')), plain);
  const { stdout, stderr } = await run('decrypt --passphrase-file pass age');
  assertBytes(stdout, secret);
  assert.match(stderr, /warning: the passphrase in "pass" starts or ends with a space/);
  assertFails(await run('decrypt -k two sealed'), 1, /key file "two" has text on lines 1 and 2/);
  assertFails(await run('decrypt -k sealed key'), 1, /key file "sealed" is over 65536 bytes/);
});
