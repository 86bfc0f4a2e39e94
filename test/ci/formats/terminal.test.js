// The command on a real terminal, which `script` provides.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ageDecryptStream } from 'fleetcipher/age';
import { programs } from '../../runtimes/index.js';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';
import { through } from '../../support/streams.js';

const random = seeded('terminal');
const key = toHex(random.bytes(32));
const plain = random.bytes(100_000);
const ENCRYPT = 'fleetcipher encrypt -p --work-factor 2 -o out plain';

test('the prompt hides a passphrase and confirms it, while data uses the pipes', async (t) => {
  const { terminal, read } = scratch(t, { plain });
  const typed = 'hunter2 ü🔑\r';
  const encrypted = await terminal('cat plain | fleetcipher encrypt -p > out', [typed, typed]);
  assert.match(encrypted.screen, /^Passphrase: \s+Confirm passphrase: \s/);
  assert.match(read('out').toString('latin1'), /^-> scrypt \S+ 18$/m);

  const decrypted = await terminal('cat out | fleetcipher decrypt > opened', [typed]);
  assert.deepEqual([encrypted.status, decrypted.status], [0, 0]);
  assert.doesNotMatch(encrypted.screen + decrypted.screen, /hunter/);
  assert.doesNotMatch(decrypted.screen, /Confirm/);
  assertBytes(read('opened'), plain);
});

test('a passphrase can be edited, and pasted with its confirmation', async (t) => {
  const { terminal, read } = scratch(t, { plain });
  const keys = 'wrong\x15one two\x17 x🔑\x7f\x7f\x7f\x1b[Dthree\r\none three\n';
  for (const kind of ['xterm', 'dumb']) {
    assert.equal((await terminal(`export TERM=${kind}; ${ENCRYPT} -f`, [keys])).status, 0);
    assertBytes(await through(ageDecryptStream('one three'), read('out')), plain);
  }
});

test('the prompt keeps tabs and spaces, on every runtime', async (t) => {
  const { terminal, read } = scratch(t, { plain });
  const keys = ' a\tb\x1a é🔑x\x7f \r';
  const quiet = 'export DO_NOT_TRACK=1 DENO_NO_UPDATE_CHECK=1';
  const { node26, bun, deno } = programs;
  for (const runtime of ['"$NODE"', `"${node26}"`, `"${bun}"`, `"${deno}" run -A`]) {
    const line = `${quiet}; ${ENCRYPT.replace('fleetcipher', `${runtime} "$CLI"`)} -f`;
    const { status, screen } = await terminal(line, [keys, keys]);
    assert.equal(status, 0, runtime + screen);
    assert.doesNotMatch(screen, /é/);
    assertBytes(await through(ageDecryptStream(' a\tb é🔑 '), read('out')), plain);
  }
});

test('a mismatch, no passphrase and Ctrl-C leave no file, and leave echo on', async (t) => {
  const { terminal, list } = scratch(t, { plain });
  for (const [answers, message] of [
    [['one\r', 'two\r'], /do not match\s+status 1/],
    [['\r'], /is empty\s+status 1/],
    [['\x04'], /no passphrase was entered\s+status 1/],
    [['one\r', 'on\x03'], /status 130/],
  ]) {
    const { screen } = await terminal(`${ENCRYPT}; echo status $?; stty -a`, answers);
    assert.match(screen, message);
    assert.match(screen, / icanon .* echo /);
    assert.deepEqual(list(), ['plain']);
  }
});

test('ciphertext goes to a terminal only if it is armored', async (t) => {
  const { terminal } = scratch(t, { key, plain: 'data', pass: 'secret' });
  for (const options of ['-k key', '-p', '-k key -o /dev/tty']) {
    const { status, screen } = await terminal(`fleetcipher encrypt ${options} plain`);
    assert.match(screen, /^fleetcipher: ciphertext is not written to a terminal/);
    assert.equal(status, 2);
  }
  const line = 'fleetcipher encrypt --passphrase-file pass --work-factor 2 -a plain';
  assert.match(
    (await terminal(line)).screen,
    /^-----BEGIN AGE[^%]+END AGE ENCRYPTED FILE-----\s+$/,
  );
});

test('the progress bar shows speed and time left, and fits the terminal', async (t) => {
  const { terminal } = scratch(t, { key, plain: new Uint8Array(8 * 2 ** 20) });
  async function drawn(line) {
    const { screen } = await terminal(line);
    assert.match(screen, /\r\n$/);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: they move the cursor
    return screen.split(/\x1b(?:[78]|\[\d*[GK])|\r\n/).filter(Boolean);
  }
  const wide = await drawn('fleetcipher encrypt -k key -o out plain');
  assert.match(wide.at(-1), /^\[#+\] 100% {2}8\.0 MiB {2}[\d.]+ [KMG]iB\/s {2}0s left$/);
  const narrow = await drawn('stty cols 30; fleetcipher decrypt -k key out > opened');
  assert.match(narrow.at(-1), /^100%/);
  assert.ok(narrow.every((line) => line.length <= 30));
  const piped = await drawn('cat plain | fleetcipher encrypt -k key -f -o out');
  assert.match(piped.at(-1), /^8\.0 MiB {2}[\d.]+ [KMG]iB\/s$/);

  const short = await drawn('echo > one; fleetcipher encrypt -k key -f -o out one');
  assert.match(short.at(-1), /100% {2}1 B/);
  assert.doesNotMatch(`${[wide, narrow, piped, short]}`, /NaN|NULL|INF/);
});
