// The limiter, the turns and the choice of a place, each alone.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextPass, setTimeout as sleep } from 'node:timers/promises';
import { bundleInternals } from '../../support/internals.js';

const url = await bundleInternals({
  limit: 'engine/async/limit.ts',
  loop: 'engine/async/event-loop.ts',
  placing: 'engine/async/place.ts',
});
const { limit, loop, placing } = (await import(url)).default;

const never = () => new Promise(() => {});

test('a limiter admits in order, up to its limit, and lets an aborted call leave', async () => {
  const limiter = new limit.Limiter(() => 2, 1000);
  const [entered, controller] = [[], new AbortController()];
  const call = (number, signal) =>
    limiter.run(() => new Promise((leave) => entered.push({ number, leave })), signal);
  for (const number of [0, 1]) call(number);
  const aborted = call(2, controller.signal);
  for (const number of [3, 4]) call(number);
  controller.abort();
  await assert.rejects(aborted, { name: 'AbortError' });
  assert.equal(entered.length, 2);
  entered[1].leave();
  await nextPass();
  assert.deepEqual(
    entered.map(({ number }) => number),
    [0, 1, 3],
  );
});

test('waiters set no timer, and a clock that jumps admits none of them', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const timers = t.mock.method(globalThis, 'setTimeout');
  const limiter = new limit.Limiter(() => 1, 1000);
  let entered = 0;
  const call = () => limiter.run(() => never(entered++));
  for (let i = 0; i < 100; i++) call();
  t.mock.timers.tick(60_000);
  call();
  await nextPass();
  assert.deepEqual([entered, timers.mock.callCount()], [1, 0]);
});

test('on workerd it gives up a call that never comes back, but not one that is slow', async (t) => {
  globalThis.WebSocketPair = class {};
  t.after(() => delete globalThis.WebSocketPair);
  // Only the slow call moves the clock, so that a stall of this process cannot pass for its end.
  let now = 0;
  t.mock.method(Date, 'now', () => now);
  const limiter = new limit.Limiter(() => 1, 100);
  limiter.run(never);
  let isSlowInside = false;
  const slow = limiter.run(async ({ renew }) => {
    isSlowInside = true;
    for (let i = 0; i < 20; i++, now += 50) await sleep(5).then(renew);
    isSlowInside = false;
  });
  now = 200;
  const last = limiter.run(async () => isSlowInside);
  assert.equal(await last, false);
  await slow;
});

test('work takes turns, and a check that throws ends it', async () => {
  const log = [];
  function* work(name) {
    try {
      for (let i = 0; i < 3; i++) yield log.push(name);
    } finally {
      log.push(name.toUpperCase());
    }
  }
  const stop = () => assert.ok(log.filter((name) => name === 'b').length < 2);
  const wholeTurn = 256;
  const outcomes = await Promise.allSettled([
    loop.inTurns(work('a'), undefined, wholeTurn),
    loop.inTurns(work('b'), stop, wholeTurn),
  ]);
  assert.equal(log.join(''), 'aababAB');
  assert.deepEqual(
    outcomes.map(({ status }) => status),
    ['fulfilled', 'rejected'],
  );
});

test('each request has the place that the manual gives it', () => {
  const KiB = 1024;
  const server = { engine: 'native', hasAes: true, hasWebCrypto: false, hasWorkers: false };
  const page = { engine: 'wasm', hasAes: false, hasWebCrypto: true, hasWorkers: true };
  const bare = { ...page, hasWebCrypto: false, hasWorkers: false };
  const login = { kind: 'derivation', microseconds: 1e5, webCryptoRounds: 0 };
  for (const [host, request, expected] of [
    [server, { kind: 'cipher', bytes: 64 * KiB - 1 }, 'now'],
    [server, { kind: 'cipher', bytes: 64 * KiB }, 'pool'],
    [server, { kind: 'aes', bytes: 128 * KiB - 1 }, 'now'],
    [server, { kind: 'aes', bytes: 128 * KiB }, 'pool'],
    [{ ...server, hasAes: false }, { kind: 'aes', bytes: 64 * KiB }, 'pool'],
    [server, { kind: 'aes', bytes: 4 * KiB, isPiece: true }, 'turns'],
    [server, { kind: 'cipher', bytes: 2048 * KiB, isOverLimit: true }, 'now'],
    [server, { kind: 'cipher', bytes: 2049 * KiB, isOverLimit: true }, 'pool'],
    [server, { kind: 'chunks', bytes: 192 * KiB }, 'now'],
    [server, { kind: 'chunks', bytes: 193 * KiB }, 'pool'],
    [server, login, 'pool'],
    [page, { kind: 'cipher', bytes: 2 * KiB }, 'now'],
    [page, { kind: 'cipher', bytes: 999 * KiB }, 'turns'],
    [page, { kind: 'aes', bytes: 63 * KiB, suitsWebCrypto: true }, 'turns'],
    [page, { kind: 'aes', bytes: 64 * KiB, suitsWebCrypto: true }, 'webcrypto'],
    [bare, { kind: 'aes', bytes: 64 * KiB, suitsWebCrypto: true }, 'turns'],
    [page, { kind: 'hash', bytes: 2 ** 24 + 1, suitsWebCrypto: true }, 'turns'],
    [page, { kind: 'wide hash', bytes: 2 ** 20, suitsWebCrypto: true }, 'turns'],
    [page, login, 'worker'],
    [bare, login, 'turns'],
    [page, { ...login, webCryptoRounds: 2 ** 23 }, 'webcrypto'],
    [page, { ...login, webCryptoRounds: 2 ** 23, isAbortable: true }, 'worker'],
  ]) {
    assert.equal(placing.place(request, host), expected, JSON.stringify([host, request]));
  }
});
