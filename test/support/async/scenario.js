// Scenarios that need a process to themselves: `node scenario.js NAME`, or the same with Bun or
// Deno. Each prints `done` and the engine's name, and the process must then end by itself.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeSync } from 'node:fs';
import timers from 'node:timers';
import { setTimeout as delay } from 'node:timers/promises';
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

/** Linux's mappings that are like that of the KDF in `busy.js`: 34 MiB or more, in huge pages. */
function kdfMappings() {
  const mappings = readFileSync('/proc/self/smaps', 'utf8').split(/^Size:/m);
  const isLike = (it) => Number.parseInt(it, 10) >= 34 * 1024 && /^VmFlags:.* hg\b/m.test(it);
  return mappings.filter(isLike).length;
}

async function until(isDone) {
  for (const deadline = Date.now() + 30_000; !isDone(); await delay(10)) {
    assert.ok(Date.now() < deadline, `never: ${isDone}`);
  }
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
    const { stayBusy } = await import('./busy.js');
    stayBusy();
    await once(startWorker('stay busy'), 'message');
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

  /** A Worker's end frees, and so wipes, the memory of a KDF that is under way. */
  async freed() {
    for (let i = 0; i < 4; i++) {
      const worker = startWorker('stay busy');
      await once(worker, 'message');
      await until(() => kdfMappings() > 0);
      await worker.terminate();
      await until(() => kdfMappings() === 0);
    }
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

  /** A test runner evaluates the library anew for each file, and each time the addon is opened. */
  async reloads() {
    const { createRequire } = await import('node:module');
    const require = createRequire(import.meta.url);
    const data = new Uint8Array(MiB);
    const sizes = [];
    for (let i = 0; i < 24; i++) {
      for (const path of Object.keys(require.cache)) delete require.cache[path];
      const library = createRequire(import.meta.url)('fleetcipher');
      await Promise.all(Array.from({ length: 32 }, () => library.sealAsync(key, data)));
      for (let round = 0; round < 2; round++) await new Promise(setImmediate).then(globalThis.gc);
      sizes.push(process.memoryUsage.rss());
    }
    const growth = (sizes.at(-1) - sizes[7]) / MiB;
    assert.ok(growth < 200, `sixteen reloads took ${Math.round(growth)} MiB`);
  },

  /** Its snapshot and its result. Twice the input more would be the parts of the output. */
  async ageMemory() {
    const { ageEncrypt } = await import('fleetcipher/age');
    const data = new Uint8Array(192 * MiB).fill(1);
    const before = process.memoryUsage.rss();
    await ageEncrypt(key, data, { workFactor: 1 });
    const growth = (1024 * process.resourceUsage().maxRSS - before) / data.length;
    assert.ok(growth < 2.4, `${growth} times the input`);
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

  /** Prints those of Node's own modules that the first pause between turns loads. */
  async loading() {
    const before = process.moduleLoadList.length;
    await cipher().encryptAsync(new Uint8Array(64 * MiB), new Uint8Array(65 * MiB));
    writeSync(1, process.moduleLoadList.slice(before).join('\n'));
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

  /** Prints how many threads are asked for by eight calls that each keep one busy for long. */
  async threads() {
    const { createHook } = await import('node:async_hooks');
    const { cfb8 } = await import('fleetcipher/aes');
    let count = 0;
    const hook = createHook({ init: (_, type) => (count += Number(type === 'fleetcipher')) });
    const [bytes, controller] = [allocShared(24 * MiB), new AbortController()];
    hook.enable();
    const calls = Array.from({ length: 8 }, () =>
      cfb8(key, new Uint8Array(16)).encryptAsync(bytes, null, { signal: controller.signal }),
    );
    hook.disable();
    controller.abort();
    await Promise.allSettled(calls);
    writeSync(1, `${count} jobs\n`);
  },
};

await scenarios[process.argv[2]]();
report();
