// The addon's random bytes, and that no two threads draw the same nonce. test/ci/seal/ has `fork`.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { engine, seal, sealAsync } from 'fleetcipher';
import { dist } from '../../../scripts/build/paths.js';
import { range, toHex } from '../../support/bytes.js';

const skip = engine().name !== 'native' && !process.env.CI && 'needs the addon';
const addonPath = join(dist, 'node', `fleetcipher-${process.platform}-${process.arch}.node`);

function loadAddon() {
  const module = { exports: {} };
  process.dlopen(module, addonPath);
  return module.exports;
}

test('random fills every byte of its view, and none beside it', { skip }, () => {
  const { random } = loadAddon();
  for (const length of [0, 1, 24, 255, 256, 257, 1000, 70_000]) {
    for (const Memory of [ArrayBuffer, SharedArrayBuffer]) {
      const seen = new Uint8Array(length + 2);
      for (const _ of range(0, 10)) {
        const whole = new Uint8Array(new Memory(length + 2));
        assert.equal(random(whole.subarray(1, -1)), true);
        for (let at = 0; at < seen.length; at++) seen[at] |= whole[at];
      }
      assert.deepEqual([seen[0], seen.indexOf(0, 1)], [0, length + 1]);
    }
  }
});

test('random refuses anything but bytes', { skip }, () => {
  const { random } = loadAddon();
  for (const value of [undefined, 24, 'text', [0], new ArrayBuffer(8), new Uint32Array(2)]) {
    assert.throws(() => random(value), { code: 'ERR_INVALID_ARGUMENT' });
  }
});

const SEALS = 20_000;

/** Seals in a Worker, from the moment when `count` of them are ready. */
async function noncesOfWorker(ready, count) {
  const program = `
    const { parentPort, workerData: { ready, count } } = require('node:worker_threads');
    const { seal } = require('fleetcipher');
    const key = new Uint8Array(32).fill(1);
    const nonce = () => Buffer.from(seal(key, new Uint8Array(0))).toString('hex', 0, 24);
    nonce();
    Atomics.add(ready, 0, 1);
    while (Atomics.load(ready, 0) < count);
    parentPort.postMessage(Array.from({ length: ${SEALS} }, nonce));`;
  const worker = new Worker(program, { eval: true, workerData: { ready, count } });
  const [[nonces]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
  return nonces;
}

test('Workers, pool threads and this thread never share a nonce', { skip }, async () => {
  const [key, ready] = [new Uint8Array(32).fill(1), new Int32Array(new SharedArrayBuffer(4))];
  const nonceOf = (sealed) => toHex(sealed.subarray(0, 24));
  const ofWorkers = Promise.all(range(0, 3).map(() => noncesOfWorker(ready, 4)));
  while (Atomics.load(ready, 0) < 3) await new Promise((resolve) => setTimeout(resolve, 1));
  Atomics.add(ready, 0, 1);
  const long = new Uint8Array(1 << 20);
  const ofPool = Promise.all(range(0, 32).map(() => sealAsync(key, long).then(nonceOf)));
  const here = range(0, SEALS).map(() => nonceOf(seal(key, long.subarray(0, 0))));
  const nonces = [...(await ofWorkers).flat(), ...(await ofPool), ...here];
  assert.equal(new Set(nonces).size, 4 * SEALS + 32);
});

const [major, minor] = release().split('.').map(Number);
const hasVdso =
  process.platform === 'linux' &&
  ['x64', 'arm64'].includes(process.arch) &&
  (major > 6 || (major === 6 && minor >= 11));

/** The kernel marks the pages of its vDSO's states as droppable. */
function droppableKiB() {
  const mappings = readFileSync('/proc/self/smaps', 'utf8').split(/^Size:/m);
  const droppable = mappings.filter((it) => /^VmFlags:.* dp\b/m.test(it));
  return droppable.reduce((sum, it) => sum + Number.parseInt(it, 10), 0);
}

test('each environment has a state in the vDSO until it ends', {
  skip: skip || (!hasVdso && 'needs Linux 6.11'),
}, async () => {
  const before = droppableKiB();
  const program = `
    process.dlopen({ exports: {} }, ${JSON.stringify(addonPath)});
    require('node:worker_threads').parentPort.on('message', () => {}).postMessage('loaded');`;
  const workers = range(0, 8).map(() => new Worker(program, { eval: true }));
  await Promise.all(workers.map((worker) => once(worker, 'message')));
  const during = droppableKiB();
  await Promise.all(workers.map((worker) => worker.terminate()));
  assert.ok(during >= before + 8 * 4, `${before} KiB, then ${during}`);
  // A recent glibc keeps a page of its own for the states of new threads.
  assert.ok(droppableKiB() <= during - 8 * 4);
});
