// On workerd a request can vanish with its timers and promises, while its isolate serves others.

import assert from 'node:assert/strict';
import { connect } from 'node:net';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { COMPATIBILITY_DATES, serveOnWorkerd } from '../../support/workerd.js';

const app = new URL('workerd-app.js', import.meta.url);

async function get(port, route) {
  const signal = AbortSignal.timeout(60_000);
  const response = await fetch(`http://127.0.0.1:${port}/${route}`, { signal });
  assert.equal(response.status, 200, route);
  return response.json();
}

/** Starts a request, waits until its work is under way, and gives a function that drops it. */
async function begin(port, route) {
  const before = await get(port, 'begun');
  const socket = connect(port, '127.0.0.1');
  socket.write(`GET /${route} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  for (let tries = 0; (await get(port, 'begun')) === before; tries++) {
    assert.ok(tries < 3000, `${route} did not begin`);
    await sleep(10);
  }
  return () => socket.resetAndDestroy();
}

for (const date of COMPATIBILITY_DATES) {
  test(`workerd at ${date}`, async (t) => {
    const port = await serveOnWorkerd(t, app, date);

    await t.test('abort() returns, and running and waiting calls reject', async () => {
      assert.deepEqual(await get(port, 'abort'), Array(4).fill('AbortError'));
    });

    await t.test('a long call yields, so a timeout stops it', async () => {
      assert.equal(await get(port, 'timeout'), 'TimeoutError');
    });

    await t.test('requests that wait for each other all finish', async () => {
      const routes = ['login', 'upload', 'login', 'upload', 'login', 'upload'];
      const expected = routes.map((route) => route === 'login' || 3 * 2 ** 20);
      assert.deepEqual(await Promise.all(routes.map((route) => get(port, route))), expected);
    });

    // Before this date a stream is refused, which test/ci/formats/workerd.test.js checks.
    const streams = date < '2022-11-30' ? [] : ['endlessAgeStream'];
    for (const route of ['endlessKdf', 'endlessCiphers', 'endlessAge', ...streams]) {
      await t.test(`calls finish that came before or after a reset in ${route}`, async () => {
        const drop = await begin(port, route);
        const earlier = [get(port, 'login'), get(port, 'upload')];
        await sleep(50);
        drop();
        const all = await Promise.all([...earlier, get(port, 'login'), get(port, 'upload')]);
        assert.deepEqual(all, [true, 3 * 2 ** 20, true, 3 * 2 ** 20]);
      });
    }
  });
}
