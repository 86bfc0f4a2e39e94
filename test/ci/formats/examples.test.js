import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { encryptStream } from 'fleetcipher/stream';
import { assertBytes, seeded, toHex } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';
import { through } from '../../support/streams.js';

const random = seeded('examples');
const key = random.bytes(32);
const plain = random.bytes(500_000);
const sealed = await through(encryptStream(key), plain);
const wanted = plain.subarray(100_000, 120_000);

function runExample(t, name, where) {
  const { exec } = scratch(t, { key: `${toHex(key)}\n`, sealed });
  const example = fileURLToPath(new URL(`../../../examples/${name}.js`, import.meta.url));
  return exec(process.execPath, [example, 'key', where, '100000', '20000']);
}

test('the example reads a range from a file handle', async (t) => {
  assertBytes((await runExample(t, 'read-range-file', 'sealed')).stdout, wanted);
});

test('the example reads a range over HTTP, and refuses a server that ignores ranges', async (t) => {
  let sent = 0;
  const server = createServer((request, response) => {
    if (request.url === '/whole') return response.end(sealed);
    const [start, end] = request.headers.range.match(/\d+/g).map(Number);
    sent += end + 1 - start;
    response.writeHead(206, { 'Content-Range': `bytes ${start}-${end}/${sealed.length}` });
    response.end(sealed.subarray(start, end + 1));
  }).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  assertBytes((await runExample(t, 'read-range-http', `${origin}/ranges`)).stdout, wanted);
  assert.ok(sent < 3 * 16400, `${sent} bytes were sent`);
  assert.match(
    (await runExample(t, 'read-range-http', `${origin}/whole`)).stderr,
    /got status 200/,
  );
});
