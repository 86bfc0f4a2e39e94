// The command, as a process. What needs a terminal is in test/ci/formats.

import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { engine } from 'fleetcipher';
import { ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { assertBytes, hex, seeded, toHex, withBitFlipped } from '../../support/bytes.js';
import { assertFails, assertSucceeds, scratch } from '../../support/command.js';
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
    ['encrypt -k key -k other plain', /takes one key/],
    ['encrypt -k key --key-env KEY plain', /takes one key/],
    ['decrypt --key-env KEY --passphrase-env PASS plain', /only one of/],
    ['encrypt -k key -o a -o b plain', /-o is given twice/],
    ['encrypt -k key -a plain', /-a needs a passphrase/],
    ['encrypt -p --context a plain', /--context needs -k/],
    ['encrypt -p --work-factor 21 plain', /at most 20/],
    ['encrypt -k key plain out', /one input/],
    ['encrypt -k key --output= plain', /empty/],
    ['decrypt --nope', /unknown option '--nope'/],
    ['encrypt -p --work-factor 1e1 plain', /exponent, such as 18/],
    ['keygen out', /takes no input file/],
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
  const { start, list, read } = scratch(t, { key, target: 'precious' });
  const signals = [
    'SIGINT',
    'SIGTERM',
    'SIGHUP',
    ...(process.platform === 'linux' ? ['SIGKILL'] : []),
  ];
  for (const signal of signals) {
    const { child, result } = start('decrypt -k key -f -o target');
    // No pipe holds so much, so most of it has been decrypted once it is taken.
    await new Promise((resolve) => child.stdin.write(sealed.subarray(0, -1), resolve));
    child.kill(signal);
    assert.equal((await result).signal, signal);
    assert.deepEqual(list(), ['key', 'target']);
    assert.equal(`${read('target')}`, 'precious');
  }
});

test(
  'a closed pipe ends quietly with status 141, and a named pipe stays a pipe',
  posix,
  async (t) => {
    const { shell, path } = scratch(t, { key, sealed });
    const piped = await shell('{ fleetcipher decrypt -k key sealed; echo $? >&2; } | head -c 10');
    assert.equal(piped.stderr, '141\n');
    assertBytes(piped.stdout, plain.subarray(0, 10));

    const named = await shell(
      'mkfifo pipe; cat pipe & fleetcipher decrypt -k key -o pipe sealed; wait',
    );
    assertBytes(assertSucceeds(named), plain);
    assert.ok(statSync(path('pipe')).isFIFO());
  },
);

test('the command reads secret files, and names the file that it refuses', async (t) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}\r\n`, 'utf16le');
  const { run } = scratch(t, {
    sealed,
    age: await through(ageEncryptStream(Buffer.from('pässword '), { workFactor: 1 }), secret),
    key: utf16(key.trim().toUpperCase()),
    pass: utf16('pässword '),
    two: key + key,
  });
  assertBytes(assertSucceeds(await run('decrypt -k key sealed')), plain);
  assertBytes(assertSucceeds(await run('decrypt --passphrase-file pass age')), secret);
  assertFails(await run('decrypt -k two sealed'), 1, /key file "two" has text on lines 1 and 2/);
  assertFails(await run('decrypt -k sealed key'), 1, /key file "sealed" is over 65536 bytes/);
});

test('keygen makes the file that the shell gives it private', posix, async (t) => {
  const { shell, path, read } = scratch(t);
  assertSucceeds(await shell('umask 022; fleetcipher keygen > key'));
  assert.equal(statSync(path('key')).mode & 0o777, 0o600);
  assert.match(`${read('key')}`, /^[0-9a-f]{64}\n$/);
});

test('decrypt finds the right one of several keys, and writes over none', async (t) => {
  const { run } = scratch(t, { key, sealed, short: toHex(random.bytes(16)) });
  const env = { OTHER: toHex(random.bytes(32)), KEY: key };
  for (const keys of [
    '-k short -k key',
    '-k key -k short',
    '--key-env OTHER -k short --key-env KEY',
  ]) {
    assertBytes(assertSucceeds(await run(`decrypt ${keys} sealed`, '', env)), plain);
  }
  assertFails(
    await run('decrypt -k short --key-env OTHER sealed', '', env),
    1,
    /2 keys were tried/,
  );
  assertFails(await run('decrypt -k short -k none sealed'), 1, /key 2 of 2/);
  assertFails(await run('decrypt -k short -k key -f -o short sealed'), 1, /same file as the key/);
});

test('keys and passphrases come from variables, under the rules of files', async (t) => {
  const { run } = scratch(t);
  const env = {
    KEY: Buffer.from(secret).toString('base64'),
    PASS: 'my passphrase',
    SPACED: 'my passphrase\r',
    WORDS: 'this-is-my-very-long-secret-for-the-cookies',
    QUOTED: `"${key.trim()}"`,
    EMPTY: '',
  };
  const byKey = assertSucceeds(await run('encrypt --key-env KEY --context a', secret, env));
  assertBytes(await through(decryptStream(secret, { context: 'a' }), byKey), secret);
  const age = assertSucceeds(
    await run('encrypt --passphrase-env PASS --work-factor 1', secret, env),
  );
  assertBytes(assertSucceeds(await run('decrypt --passphrase-env SPACED', age, env)), secret);
  for (const [line, message] of [
    ['--passphrase-env SPACED', /has a line end/],
    ['--passphrase-env EMPTY', /"EMPTY" is empty/],
    ['--key-env WORDS', /"WORDS" reads as words/],
    ['--key-env QUOTED', /"QUOTED" has quotation marks/],
    ['--key-env constructor', /is not set/],
  ]) {
    assertFails(await run(`encrypt ${line}`, secret, env), 1, message);
  }
});

test('a secret in the place of a name is not printed', async (t) => {
  const { run } = scratch(t, { plain: 'data' });
  for (const [line, status, message] of [
    ['encrypt -k zq7 plain', 1, /cannot read the key file: no such file.*--key-env/],
    [`decrypt --key=${'zq7'.repeat(100)} plain`, 1, /cannot read the key file/],
    ['encrypt --passphrase-file zq7 plain', 1, /the passphrase file: .*--passphrase-env/],
    ['encrypt --key-env zq7 plain', 1, /not set.*without "\$"/],
    ['encrypt --passphrase-env zq7 plain', 1, /not set/],
    ['encrypt -p zq7', 1, /-p takes no value/],
    ['encrypt -ap zq7', 1, /-p takes no value/],
    ['decrypt --passphrase zq7 plain', 2, /-p takes no value/],
    ['-p zq7 encrypt', 2, /-p takes no value/],
    ['encrypt -pzq7', 2, /-p takes no value/],
    ['encrypt -p --zq7', 2, /-p takes no value/],
    ['encrypt --passphrase=zq7', 2, /-p takes no value/],
    ['encrypt --password=zq7', 2, /unknown option/],
  ]) {
    const result = await run(line);
    assertFails(result, status, message);
    assert.doesNotMatch(result.stderr, /z/, line);
  }
});
