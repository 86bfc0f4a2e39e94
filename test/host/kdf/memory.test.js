// What the password KDFs do with memory, seen from a process of their own.

import assert from 'node:assert/strict';
import { pbkdf2Sync } from 'node:crypto';
import { test } from 'node:test';
import { run, skipWithout } from '../../support/kdf-process.js';

const REFUSAL = 'the engine could not get the memory that the call needs';
const needsUlimit = process.platform !== 'linux' && 'needs ulimit -v';
const within = (kib) => ['sh', '-c', `ulimit -v ${kib} && exec "$@"`, 'sh'];

for (const engine of ['native', 'js']) {
  const skip = needsUlimit || skipWithout(engine);
  test(`${engine}: memory that the system refuses is an error, not an abort`, { skip }, () => {
    const script = `
      const maxmem = 2 ** 32;
      const scrypt = ['password', 'salt', { N: 2 ** 21, r: 15, p: 1, maxmem }];
      const argon2id = ['password', 'saltsalt', { t: 1, m: 4_000_000, maxmem }];
      const outcomes = await Promise.allSettled([
        (async () => kdf.scrypt(...scrypt))(),
        (async () => kdf.argon2id(...argon2id))(),
        kdf.scryptAsync(...scrypt),
        kdf.scryptAsync(...scrypt),
        kdf.argon2idAsync(...argon2id),
        kdf.scryptAsync('password', 'salt', { N: 16, r: 1, p: 1 }),
      ]);
      report(outcomes.map(({ reason, value }) => reason?.message ?? value.length));`;
    const outcomes = run(engine, script, { launcher: within(3_000_000) });
    assert.deepEqual(outcomes, [...Array(5).fill(REFUSAL), 32]);
  });
}

// Under this flag V8 refuses every instance, as Node 20 does when it cannot reserve 10 GiB of
// addresses. Node 26 then does without the reserve. The limit on addresses is for the js engine.
test('a module that compiles but gets no memory gives way to js', {
  skip: needsUlimit || skipWithout('wasm'),
}, () => {
  const script = `
    const args = [sha512, 'password', 'salt', { c: 3 }];
    const outcomes = await Promise.allSettled([
      (async () => kdf.pbkdf2(...args))(),
      kdf.pbkdf2Async(...args),
      (async () => kdf.argon2id('password', 'saltsalt', { m: 4_000_000, maxmem: 2 ** 32 }))(),
    ]);
    report(outcomes.map(({ reason, value }) => value ? [...value] : reason.code));`;
  const flags = ['--no-addons', '--wasm-max-mem-pages=0'];
  const settings = { launcher: within(4_000_000), flags };
  const key = [...pbkdf2Sync('password', 'salt', 3, 32, 'sha512')];
  assert.deepEqual(run(undefined, script, settings), [key, key, 'ERR_LIMIT']);
  assert.deepEqual(run('wasm', script, settings), Array(3).fill('ERR_LIMIT'));
});

test('native: scrypt holds its memory once, and gives it back', {
  skip: skipWithout('native'),
}, () => {
  const script = `
    const before = process.memoryUsage.rss();
    for (let i = 0; i < 3; i++) kdf.scrypt('password', 'salt', { N: 2 ** 16, r: 8, p: 1 });
    const peak = 1024 * process.resourceUsage().maxRSS;
    report([peak, process.memoryUsage.rss()].map((bytes) => (bytes - before) / 2 ** 20));`;
  const [peak, kept] = run('native', script);
  assert.ok(peak > 48 && peak < 96, `${peak} MiB at the peak, for 64 MiB of work`);
  assert.ok(kept < 32, `${kept} MiB kept`);
});

test('wasm: calls one after another share an instance, and each wipes it', {
  skip: skipWithout('wasm'),
}, () => {
  const script = `
    const memories = [];
    WebAssembly.Instance = class extends WebAssembly.Instance {
      constructor(module) {
        super(module);
        const { memory } = this.exports;
        memories.push({ memory, atStart: Buffer.from(memory.buffer.slice(0)) });
      }
    };
    kdf.pbkdf2(sha512, 'password', 'salt', { c: 3 });
    kdf.scrypt('password', 'salt', { N: 1024, r: 8, p: 2 });
    kdf.argon2id('password', 'saltsalt', { t: 1, m: 1024 });
    report(memories.map(({ memory, atStart }) => {
      const atEnd = Buffer.from(memory.buffer);
      const changed = atEnd.filter((byte, i) => byte !== (atStart[i] ?? 0)).length;
      return { grown: (atEnd.length - atStart.length) / 2 ** 20, changed };
    }));`;
  const instances = run('wasm', script);
  assert.equal(instances.length, 1);
  const [{ grown, changed }] = instances;
  assert.ok(grown >= 1 && grown < 1.5, `grew by ${grown} MiB for 1 MiB of work`);
  // The module keeps the lengths of what it held. The shortest secret here has more bytes.
  assert.ok(changed < 4, `${changed} bytes changed`);
});

test('wasm: thirty logins in a row take the memory of about one', {
  skip: skipWithout('wasm'),
}, () => {
  const script = `
    const before = process.memoryUsage.rss();
    let peak = 0;
    for (let i = 0; i < 30; i++) {
      await kdf.argon2idAsync('password', 'saltsalt', { t: 1, m: 32768 });
      peak = Math.max(peak, process.memoryUsage.rss());
    }
    report((peak - before) / 2 ** 20);`;
  const growth = run('wasm', script);
  assert.ok(growth < 160, `${growth} MiB for 32 MiB of work`);
});

test('wasm: waiting logins set no timer, and keep waiting when the clock jumps', {
  skip: skipWithout('wasm'),
}, () => {
  const script = `
    const { mock } = await import('node:test');
    mock.timers.enable({ apis: ['setTimeout', 'Date'] });
    const timers = mock.method(globalThis, 'setTimeout');
    let [underWay, most] = [new Set(), 0];
    const calls = Array.from({ length: 8 }, (_, i) => {
      function onProgress(fraction) {
        most = Math.max(most, underWay.add(i).size);
        if (fraction === 1) underWay.delete(i);
      }
      return kdf.argon2idAsync('password', 'saltsalt', { t: 2, m: 16384, onProgress });
    });
    await new Promise(setImmediate);
    for (let i = 0; i < 600; i++) mock.timers.tick(100);
    await Promise.all(calls);
    report([most, timers.mock.callCount()]);`;
  assert.deepEqual(run('wasm', script), [1, 0]);
});
