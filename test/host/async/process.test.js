// Asynchronous calls and the life of a process or a Worker.

import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { test } from 'node:test';
import { engine } from 'fleetcipher';
import { runScenario } from '../../support/async/run.js';

const node = [process.execPath];
const { name } = engine();
const needsAddon = { skip: name !== 'native' && 'the addon is not built' };

const SCENARIOS = {
  finish: 'a process ends by itself once its calls have',
  exit: 'a process can exit with calls under way',
  workers: 'several Workers run calls at once',
  terminate: 'a Worker can be terminated, or exit, with calls under way',
};

for (const [scenario, title] of Object.entries(SCENARIOS)) {
  test(title, async () => assert.equal(await runScenario(node, scenario), `done ${name}`));
}

for (const forced of new Set([name, 'js'])) {
  for (const scenario of ['resetTimers', 'resetOnlyTimers']) {
    test(`later calls finish after ${scenario}, on ${forced}`, async () => {
      const env = { ...process.env, FLEETCIPHER_ENGINE: forced };
      assert.equal(await runScenario([...node, '--no-warnings'], scenario, env), `done ${forced}`);
    });
  }
}

test('memory stays bounded with 10,000 calls in flight', needsAddon, async () => {
  assert.equal(await runScenario(node, 'memory'), 'done native');
});

test('reloading the library leaks none of its buffers', needsAddon, async () => {
  assert.equal(await runScenario([...node, '--expose-gc'], 'reloads'), 'done native');
});

test('ageEncrypt holds one copy of its input beside its result', needsAddon, async () => {
  assert.equal(await runScenario(node, 'ageMemory'), 'done native');
});

test('jobs leave a pool thread free, and take no more than the cores', needsAddon, async () => {
  for (const size of [1, 2, 64]) {
    const env = { ...process.env, UV_THREADPOOL_SIZE: String(size) };
    const expected = Math.min(Math.max(1, size - 1), availableParallelism(), 8);
    assert.equal(await runScenario(node, 'threads', env), `${expected} jobs\ndone native`);
  }
});

test('the build for hosts without an addon survives the hazards, and lets a process end', async () => {
  const pure = [...node, '--conditions=fleetcipher-pure'];
  assert.equal(await runScenario(pure, 'hazards'), 'done js');
});

test('that build yields by a message, or else a timer, or else not at all', async () => {
  const pure = [...node, '--conditions=fleetcipher-pure'];
  assert.equal(await runScenario(pure, 'yielding'), 'yields\nyields\nblocks\ndone js');
});

test("a pause between turns does not stall to load Node's fetch", async () => {
  assert.doesNotMatch(await runScenario(node, 'loading'), /undici/);
});
