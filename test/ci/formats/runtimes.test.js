// `fleetcipher/file` and the command on the other runtimes, and on a disk that is full.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { decryptStream } from 'fleetcipher/stream';
import { offlineEnv, programs } from '../../runtimes/index.js';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';
import { CLI, scratch } from '../../support/command.js';
import { through } from '../../support/streams.js';

const random = seeded('runtimes');
const key = random.bytes(32);
const plain = random.bytes(6_000_000);

const program = fileURLToPath(new URL('round-trip.js', import.meta.url));
const stalledPipes = fileURLToPath(new URL('../../support/stalled-pipes.js', import.meta.url));

for (const [name, flags] of Object.entries({ node26: [], bun: [], deno: ['run', '-A'] })) {
  test(`files, streams and the command work on ${name}`, async (t) => {
    const { exec, read, shell } = scratch(t, { key, hex: toHex(key), plain });
    async function run(args, input) {
      const result = await exec(programs[name], [...flags, ...args], input, offlineEnv);
      assert.equal(result.status, 0, result.stderr);
      return result.stdout;
    }
    await run([program]);
    assertBytes(read('opened'), plain);
    assertBytes(await through(decryptStream(key), read('sealed')), plain);
    assertBytes(await run([CLI, 'decrypt', '-k', 'hex'], read('sealed')), plain);
    await shell('mkfifo in out');
    assert.equal(`${await run([stalledPipes])}`, 'done\n');
  });
}

test('a full device is a failure, with the cause', async (t) => {
  const { shell } = scratch(t, { key: toHex(key), plain });
  const { status, stderr } = await shell('fleetcipher encrypt -k key plain > /dev/full');
  assert.equal(stderr, 'fleetcipher: cannot write standard output: no space left on device\n');
  assert.equal(status, 1);
});
