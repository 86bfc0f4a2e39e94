// The manual's recipe for video, in a server on this machine.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { keyring } from 'fleetcipher/keyring';
import { encryptBytes } from 'fleetcipher/stream';
import { assertBytes, seeded, withBitFlipped } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';

const manual = readFileSync(new URL('../../../docs/files.md', import.meta.url), 'utf8');
const recipe = /### Video over HTTP ranges.*?```js\n(.*?)```/s
  .exec(manual)[1]
  .replace('fleetcipher/stream', import.meta.resolve('fleetcipher/stream'));
const { sendVideo } = await import(`data:text/javascript,${encodeURIComponent(recipe)}`);

const random = seeded('video');
const old = random.bytes(32);
const ring = keyring({ 1: old, 2: random.bytes(32) }, { current: 2 });
const video = random.bytes(700_000);
const sealed = encryptBytes(old, video);

/** Gives a function that requests `file`, and a list of how the handler has ended. */
async function serve(t, file) {
  const { path } = scratch(t, { file });
  const endings = [];
  const server = createServer((request, response) => {
    endings.push(sendVideo(request, response, path('file'), ring).catch(({ code }) => code));
  }).listen(0, '127.0.0.1');
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  return [(range, more) => fetch(url, { headers: range ? { range } : {}, ...more }), endings];
}

test('each form of range gives its bytes and headers', async (t) => {
  const [get] = await serve(t, sealed);
  for (const [range, status, start, end] of [
    [undefined, 200, 0, 700_000],
    ['bytes=0-1,5-6', 200, 0, 700_000],
    ['bytes=0-0', 206, 0, 1],
    ['bytes=16383-600000', 206, 16383, 600_001],
    ['bytes=300000-', 206, 300_000, 700_000],
    [`bytes=699999-${'9'.repeat(400)}`, 206, 699_999, 700_000],
    ['bytes=-500', 206, 699_500, 700_000],
    ['bytes=-900000', 206, 0, 700_000],
  ]) {
    const response = await get(range);
    assert.equal(response.status, status, range);
    const expected = status === 206 ? `bytes ${start}-${end - 1}/700000` : null;
    assert.equal(response.headers.get('content-range'), expected);
    assertBytes(new Uint8Array(await response.arrayBuffer()), video.subarray(start, end), range);
  }
  for (const range of ['bytes=700000-', 'bytes=5-4', 'bytes=-0']) {
    assert.equal((await get(range)).status, 416);
  }
  assert.equal((await get(undefined, { method: 'HEAD' })).headers.get('content-length'), '700000');
});

test('damage breaks the response, and is reported', async (t) => {
  const [get, endings] = await serve(t, withBitFlipped(sealed, 8 * 600_000));
  await assert.rejects(get().then((response) => response.arrayBuffer()));
  assert.equal(await endings[0], 'ERR_AUTHENTICATION');
});

test('a player that hangs up is no error', async (t) => {
  const [get, endings] = await serve(t, encryptBytes(old, new Uint8Array(30_000_000)));
  await (await get('bytes=0-')).body.cancel();
  assert.equal(await endings[0], undefined);
});
