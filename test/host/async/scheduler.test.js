// The scheduler's parts, each alone.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as nextPass, setTimeout as sleep } from 'node:timers/promises';
import { bundleInternals } from '../../support/internals.js';

const url = await bundleInternals({
  scheduling: 'engine/async/scheduler.ts',
  gates: 'engine/async/gate.ts',
  turns: 'engine/async/turns.ts',
});
const { scheduling, gates, turns } = (await import(url)).default;

const never = () => new Promise(() => {});

test('a request goes to the first executor that accepts it, or else to the last', async () => {
  const upTo = (limit) => ({ accepts: (size) => size <= limit, run: () => limit });
  const schedule = scheduling.scheduler(upTo(1), [upTo(10), upTo(5)], [], upTo(0));
  assert.deepEqual(await Promise.all([1, 2, 10, 11].map((size) => schedule(size))), [1, 10, 10, 0]);
  await assert.rejects(schedule(1, AbortSignal.abort()), { name: 'AbortError' });
});

test('a gate admits in order, up to its limit, and lets an aborted call leave', async () => {
  const gate = new gates.Gate(() => 2, false);
  const [entered, controller] = [[], new AbortController()];
  const call = (number, signal) =>
    gate.run(() => new Promise((leave) => entered.push({ number, leave })), signal);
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

test('a gate gives up a call that never comes back, but not one that is slow', async () => {
  const gate = new gates.Gate(() => 1, true);
  gate.run(never);
  let isSlowInside = false;
  const slow = gate.run(async (renew) => {
    isSlowInside = true;
    for (let i = 0; i < 60; i++) await sleep(5).then(renew);
    isSlowInside = false;
  });
  assert.equal(await gate.run(async () => isSlowInside), false);
  await slow;
});

test('work takes turns, and a check that throws ends it', async () => {
  const log = [];
  function* work(name) {
    try {
      for (let i = 0; i < 3; i++) {
        log.push(name);
        yield turns.END_TURN;
      }
    } finally {
      log.push(name.toUpperCase());
    }
  }
  const stop = () => assert.ok(log.filter((name) => name === 'b').length < 2);
  const outcomes = await Promise.allSettled([
    turns.inTurns(work('a')),
    turns.inTurns(work('b'), stop),
  ]);
  assert.equal(log.join(''), 'aababAB');
  assert.deepEqual(
    outcomes.map(({ status }) => status),
    ['fulfilled', 'rejected'],
  );
});
