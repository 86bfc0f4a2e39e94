// A fast pipe's reads are put together. Nothing may be held back or lost when it pauses or ends.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decryptBytes } from 'fleetcipher/stream';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';
import { assertSucceeds, scratch, until } from '../../support/command.js';
import { COBBLESTONE } from '../../support/streams.js';

const { header, chunk, sealed } = COBBLESTONE;
const random = seeded('piped');
const key = random.bytes(32);
const data = random.bytes(12_000_000);

test('whole chunks come out each time a fast pipe pauses, and the rest when it ends', async (t) => {
  const { child, result } = scratch(t, { key: toHex(key) }).start('encrypt -k key');
  let received = 0;
  child.stdout.on('data', (part) => {
    received += part.length;
  });
  let sent = 0;
  for (const end of [3_000_001, 3_000_002, 8_000_000]) {
    child.stdin.write(data.subarray(sent, end));
    sent = end;
    const expected = header + Math.floor(sent / chunk) * sealed;
    await until(
      () => received >= expected,
      () => `${expected} bytes, after ${received}`,
    );
    assert.equal(received, expected);
  }
  child.stdin.end(data.subarray(sent));
  assertBytes(decryptBytes(key, assertSucceeds(await result)), data);
});
