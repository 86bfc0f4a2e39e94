// Pipes, names and files that do not behave, and must not cost data in silence.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { encryptStream } from 'fleetcipher/stream';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';
import { assertFails, assertSucceeds, scratch, until } from '../../support/command.js';
import { through } from '../../support/streams.js';

const random = seeded('slips');
const secret = random.bytes(32);
const key = toHex(secret);
const plain = random.bytes(1_500_000);
const posix = { skip: process.platform === 'win32' };
const linux = { skip: process.platform !== 'linux' };

test('a pipe named by -o whose reader leaves is a failure', posix, async (t) => {
  const { shell } = scratch(t, { key, plain });
  const line = 'mkfifo pipe; head -c 1000 pipe & fleetcipher encrypt -k key -o pipe plain';
  assertFails(await shell(line), 1, /cannot write "pipe": broken pipe/);
});

test('a failure ends the command while its named pipe is idle', posix, async (t) => {
  const sealed = await through(encryptStream(secret), plain.subarray(0, 40_000));
  sealed[20_000] ^= 1;
  const { shell, start, path } = scratch(t, { key });
  await shell('mkfifo pipe');
  const writer = fs.openSync(path('pipe'), 'r+');
  t.after(() => fs.closeSync(writer));
  fs.writeSync(writer, sealed);
  const { child, result, errors } = start('decrypt -k key pipe');
  await until(() => child.exitCode !== null, errors);
  assertFails(await result, 1, /chunk at offset 16456 is bad/);
});

test('a named pipe is read to its end, through a late start and a pause', posix, async (t) => {
  const { shell } = scratch(t, { key, plain });
  const writer = 'mkfifo pipe; { sleep 0.2; { cat plain; sleep 0.1; cat plain; } > pipe; } &';
  const line = `${writer} fleetcipher encrypt -k key pipe | fleetcipher decrypt -k key`;
  assertBytes(assertSucceeds(await shell(line)), Buffer.concat([plain, plain]));
});

// The shell makes the byte, which is é in Latin-1, since Node passes only UTF-8.
const CAFE = '"$(printf "caf\\351")"';

test('a name or context that is not UTF-8 is refused for writing', linux, async (t) => {
  const { shell, list } = scratch(t, { key, plain: 'data' });
  for (const line of [
    `encrypt -k key -o ${CAFE} plain`,
    `encrypt -k key --context=${CAFE} -o out plain`,
    `decrypt -k key -o${CAFE} plain`,
    `keygen -o ${CAFE}`,
  ]) {
    assertFails(await shell(`fleetcipher ${line}`), 2, /(-o|--context) is not valid UTF-8/);
  }
  assertFails(await shell(`fleetcipher encrypt -k key ${CAFE}`), 1, /no such file.*not.* UTF-8/);
  assert.deepEqual(list(), ['key', 'plain']);
  const inFolder = `mkdir ${CAFE} caf\ufffd; cd ${CAFE}; fleetcipher keygen -o key`;
  assertFails(await shell(inFolder), 1, /cannot write "key": .* not valid UTF-8/);
});

test('what was written under such a name or context still opens', linux, async (t) => {
  const { shell } = scratch(t, { key, plain: 'data' });
  assertSucceeds(await shell('fleetcipher encrypt -k key --context caf\ufffd -o caf\ufffd plain'));
  const { stdout, stderr } = await shell(`fleetcipher decrypt -k key --context ${CAFE} ${CAFE}`);
  assert.equal(`${stdout}`, 'data');
  assert.match(stderr, /warning: --context is not valid UTF-8/);
});

test('a file that shrinks while it is read gets a warning, and one that grows does not', async (t) => {
  const size = 64 * 2 ** 20;
  for (const [change, warning] of [
    [-1, /^fleetcipher: warning: "long" shrank or changed while it was read/],
    [1, /^$/],
  ]) {
    const { start, path } = scratch(t, { key, long: '' });
    fs.truncateSync(path('long'), size);
    const { child, result } = start('encrypt -k key long');
    // The command cannot have read it all, since it waits for its output to be taken.
    child.stdout.once('data', () => fs.truncateSync(path('long'), size + change));
    const { status, stderr } = await result;
    assert.match(stderr, warning);
    assert.equal(status, 0);
  }
});

test('a key file that reads as words gets a warning, and is still that key', async (t) => {
  const words = 'correct-horse-battery-staple-and-four-words';
  const { run } = scratch(t, { words, plain: 'data', hex: toHex(Buffer.from(words, 'base64')) });
  const { stdout, stderr } = await run('encrypt -k words plain');
  assert.match(stderr, /warning: the key file "words" reads as words.*--passphrase-file/);
  assert.doesNotMatch(stderr, /horse/);
  assert.equal(`${assertSucceeds(await run('decrypt -k hex', stdout))}`, 'data');
});
