// Scenarios that need a process to themselves: `node scenario.js NAME`, or the same with Bun or
// Deno. Each prints `done` and the engine's name, and the process must then end by itself.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import timers from 'node:timers';
import { Worker } from 'node:worker_threads';
import { engine, open, sealAsync } from 'fleetcipher';
import { chacha20poly1305 } from 'fleetcipher/chacha';
import { allocShared } from 'fleetcipher/utils';

const MiB = 2 ** 20;
const key = new Uint8Array(32).fill(1);
const cipher = () => chacha20poly1305(key, new Uint8Array(12));
const report = () => writeSync(1, `done ${engine().name}\n`);

const startWorker = (task) =>
  new Worker(new URL('worker.js', import.meta.url), { workerData: task });

async function roundTrip() {
  const data = new Uint8Array(MiB + 5).fill(9);
  assert.ok(Buffer.from(open(key, await sealAsync(key, data))).equals(data));
}

/** How far resident memory rises while 10,000 calls are made and the first `finished` end. */
async function growthWithManyCalls(call, finished) {
  const before = process.memoryUsage.rss();
  const controller = new AbortController();
  const calls = Array.from({ length: 10_000 }, () => call({ signal: controller.signal }));
  const settled = Promise.allSettled(calls);
  let peak = process.memoryUsage.rss();
  await Promise.all(calls.slice(0, finished));
  peak = Math.max(peak, process.memoryUsage.rss());
  controller.abort();
  for (const { reason } of await settled) assert.ok(!reason || reason.name === 'AbortError');
  return peak - before;
}

const scenarios = {
  finish: roundTrip,

  async hazards() {
    const { hazards } = await import('./hazards.js');
    for (const [name, check] of Object.entries(hazards)) {
      await check().catch((cause) => Promise.reject(new Error(name, { cause })));
    }
  },

  async exit() {
    const bytes = allocShared(8 * MiB);
    for (let i = 0; i < 8; i++) {
      cipher().encryptAsync(bytes.subarray(16), bytes);
      cipher().encryptAsync(new Uint8Array(MiB));
    }
    await new Promise((resolve) => setImmediate(resolve));
    report();
    process.exit(0);
  },

  async workers() {
    const workers = Array.from({ length: 3 }, () => startWorker('compare'));
    const messages = Promise.all(workers.map((worker) => once(worker, 'message')));
    await roundTrip();
    assert.deepEqual(await messages, Array(3).fill([engine().name]));
  },

  /** The main thread loads the addon last, so that at first each Worker's end may unload it. */
  async terminate() {
    for (const task of ['stay busy', 'stay busy', 'exit while busy', 'stay busy']) {
      const worker = startWorker(task);
      const exited = once(worker, 'exit');
      await once(worker, 'message');
      await (task === 'stay busy' ? worker.terminate() : exited);
    }
    await roundTrip();
  },

  /** A copy for each call would take 630 MiB in the first part, and 10 GiB in the second. */
  async memory() {
    const output = new Uint8Array(2 * MiB);
    const short = new Uint8Array(65 * 1024);
    const long = cipher().encrypt(new Uint8Array(MiB + 1));
    for (const call of [
      (options) => cipher().encryptAsync(short, output, options),
      (options) => cipher().decryptAsync(long, output, options),
    ]) {
      const growth = await growthWithManyCalls(call, 20);
      assert.ok(growth < 128 * MiB, `memory grew by ${Math.round(growth / MiB)} MiB`);
    }
  },

  /** Prints whether the event loop runs during a call, as the host loses each way to yield. */
  async yielding() {
    for (const missing of ['setImmediate', 'MessageChannel', 'setTimeout']) {
      delete globalThis[missing];
      let hasRun = false;
      const call = cipher().encryptAsync(new Uint8Array(4 * MiB));
      timers.setImmediate(() => {
        hasRun = true;
      });
      await call;
      writeSync(1, hasRun ? 'yields\n' : 'blocks\n');
    }
  },

  /** Calls that are paused when fake timers are reset may never end. Later ones must. */
  async resetTimers() {
    const { mock } = await import('node:test');
    const { scryptAsync } = await import('fleetcipher/kdf');
    const calls = () => [
      cipher().encryptAsync(new Uint8Array(16 * MiB)),
      scryptAsync('password', 'salt', { N: 2 ** 13, r: 8, p: 1 }),
    ];
    const { setTimeout } = globalThis;
    mock.timers.enable({ apis: ['setTimeout', 'setInterval', 'setImmediate'] });
    calls();
    calls();
    await new Promise((resolve) => setTimeout(resolve, 20));
    mock.timers.reset();
    await Promise.all(calls());
  },

  /** Without `MessageChannel`, as under jsdom, the pauses themselves are fake timers. */
  async resetOnlyTimers() {
    delete globalThis.MessageChannel;
    await scenarios.resetTimers();
  },

  /** Prints the most jobs that were on the pool at once. */
  async threads() {
    const { createHook } = await import('node:async_hooks');
    const jobs = new Set();
    let most = 0;
    createHook({
      init(id, type) {
        if (type === 'fleetcipher') most = Math.max(most, jobs.add(id).size);
      },
      before: (id) => jobs.delete(id),
    }).enable();
    const bytes = allocShared(4 * MiB);
    await Promise.all(
      Array.from({ length: 8 }, () => cipher().encryptAsync(bytes.subarray(16), bytes)),
    );
    writeSync(1, `${most} jobs\n`);
  },
};

await scenarios[process.argv[2]]();
report();
