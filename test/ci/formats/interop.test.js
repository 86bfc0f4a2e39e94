// Both directions against Python's `cryptography` and Debian's `age`. See .ci/setup/formats.sh.

import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream, openEncrypted } from 'fleetcipher/stream';
import { assertBytes, range, seeded, toHex } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';
import { AGE, around, COBBLESTONE, split, through } from '../../support/streams.js';

const tools = process.env.FLEETCIPHER_TOOLS ?? join(homedir(), '.cache', 'fleetcipher');
const python = join(tools, 'cobblestone', 'bin', 'python');
const script = fileURLToPath(new URL('convert.py', import.meta.url));
const random = seeded('interop');

function anySplit(bytes) {
  const longest = [20_000, 200_000, 3_000_000][random.below(3)];
  return split(bytes, () => random.below(longest));
}

for (const keyLength of [16, 32]) {
  test(`Cobblestone-${8 * keyLength} and Python's cryptography`, async (t) => {
    const { exec, read, write } = scratch(t);
    const key = random.bytes(keyLength);
    const lengths = around(COBBLESTONE.chunk, [...range(0, 6), 16, 80, 257]);
    const contextFor = (length) => ['', 'größe', 'long '.repeat(300)][length % 3];
    const jobs = [];
    for (const length of lengths) {
      const [plaintext, context] = [random.bytes(length), contextFor(length)];
      write(`${length}`, plaintext);
      write(`${length}.ours`, await through(encryptStream(key, { context }), anySplit(plaintext)));
      jobs.push(['Decryptor', toHex(key), context, `${length}.ours`, `${length}.opened`]);
      jobs.push(['Encryptor', toHex(key), context, `${length}`, `${length}.theirs`]);
    }
    const { status, stderr } = await exec(python, [script], JSON.stringify(jobs));
    assert.equal(status, 0, stderr);

    for (const length of lengths) {
      const [plaintext, theirs] = [read(`${length}`), read(`${length}.theirs`)];
      const options = { context: contextFor(length) };
      assertBytes(read(`${length}.opened`), plaintext, `ours, ${length} bytes`);
      assertBytes(await through(decryptStream(key, options), anySplit(theirs)), plaintext);
      const file = await openEncrypted(key, new Blob([theirs]), options);
      assertBytes(await file.read(length >> 1, length), plaintext.subarray(length >> 1));
    }
  });
}

const passphrase = 'pässword with spaces';
const typed = `${passphrase}\n`;

test("Debian's age opens our files", async (t) => {
  const { terminal, read, write } = scratch(t);
  for (const [index, length] of around(AGE.chunk, [0, 1, 2, 20]).entries()) {
    for (const armor of [false, true]) {
      const plaintext = random.bytes(length);
      const stream = ageEncryptStream(passphrase, { workFactor: 1 + index, armor });
      write('file', await through(stream, anySplit(plaintext)));
      const { status, screen } = await terminal('age -d file > opened', [typed]);
      assert.equal(status, 0, screen);
      assertBytes(read('opened'), plaintext, `${length} bytes`);
    }
  }
});

// age has no option for its work factor, so each of these takes seconds.
test("we open files from Debian's age", async (t) => {
  const { terminal, read, write } = scratch(t);
  for (const [index, length] of [0, ...around(AGE.chunk, [1]), 20 * AGE.chunk].entries()) {
    const plaintext = random.bytes(length);
    write('plain', plaintext);
    const line = `age -p ${index % 2 ? '-a' : ''} plain > file`;
    const { status, screen } = await terminal(line, [typed, typed]);
    assert.equal(status, 0, screen);
    assertBytes(await through(ageDecryptStream(passphrase), anySplit(read('file'))), plaintext);
  }
});

test('the command says that a file is for a public key, before it asks for anything', async (t) => {
  const { shell } = scratch(t, { plain: 'data' });
  const encrypt = 'age-keygen -o id && age -e -i id -o file plain';
  const { status, stderr } = await shell(`${encrypt} && fleetcipher decrypt file`);
  assert.match(stderr, /encrypted to a public key/);
  assert.equal(status, 1);
});
