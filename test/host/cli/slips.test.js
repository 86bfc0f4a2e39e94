// Pipes, names and files that do not behave, and must not cost data in silence.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { decryptBytes, encryptBytes, encryptStream } from 'fleetcipher/stream';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';
import { assertFails, assertSucceeds, scratch, until } from '../../support/command.js';
import { referenceCobblestone, through } from '../../support/streams.js';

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

test('a name that is not UTF-8 is refused, and not taken for its neighbour', linux, async (t) => {
  const { shell, list } = scratch(t, { key, plain: 'data', 'caf\ufffd': key });
  for (const line of [
    `encrypt -k key ${CAFE}`,
    `encrypt -k ${CAFE} plain`,
    `encrypt --passphrase-file ${CAFE} plain`,
    `encrypt -k key -f -o ${CAFE} plain`,
    `encrypt -k key --context=${CAFE} -o out plain`,
    'decrypt -k key caf\ufffd',
    `keygen -o ${CAFE}`,
  ]) {
    assertFails(await shell(`fleetcipher ${line}`), 2, /has U\+FFFD.*not valid UTF-8/);
  }
  assert.deepEqual(list(), ['caf\ufffd', 'key', 'plain']);
  const inFolder = `mkdir ${CAFE}; cd ${CAFE}; fleetcipher keygen -o key`;
  assertFails(await shell(inFolder), 1, /cannot write "key": .* not valid UTF-8/);
});

test('what was written under such a name or context still opens', linux, async (t) => {
  const sealed = encryptBytes(secret, Buffer.from('data'), { context: 'caf\ufffd' });
  const { shell } = scratch(t, { key, 'caf\ufffd': sealed });
  const line = `fleetcipher decrypt -k key --context ${CAFE} < caf\ufffd`;
  assert.equal(`${assertSucceeds(await shell(line))}`, 'data');
});

test('a file that changes while it is read fails, and its output does not open', async (t) => {
  const size = 32 * 2 ** 20;
  for (const change of [-1, 1]) {
    const { start, path } = scratch(t, { key, long: '' });
    fs.truncateSync(path('long'), size);
    const { child, result } = start('encrypt -k key long');
    // The command cannot have read it all, since it waits for its output to be taken.
    child.stdout.once('data', () => fs.truncateSync(path('long'), size + change));
    assertFails(await result, 1, /"long" changed while it was read.*cat FILE \|/);
    const { stdout } = await result;
    assert.throws(() => decryptBytes(secret, stdout), { code: 'ERR_TRUNCATED' });
  }
});

test('a key that anyone could guess decrypts, and does not encrypt', async (t) => {
  const words = 'correct-horse-battery-staple-and-four-words';
  const { run } = scratch(t, { words, zeros: '0'.repeat(64) });
  for (const [name, bytes, message] of [
    ['words', Buffer.from(words, 'base64'), /"words" reads as words.*--passphrase-file/],
    ['zeros', new Uint8Array(32), /"zeros" has a key of zeros/],
  ]) {
    const result = await run(`encrypt -k ${name}`, 'data');
    assertFails(result, 1, message);
    assert.doesNotMatch(result.stderr, /horse/);
    const sealed = referenceCobblestone(bytes, random.bytes(24)).file(secret);
    assertBytes(assertSucceeds(await run(`decrypt -k ${name}`, sealed)), secret);
  }
});
