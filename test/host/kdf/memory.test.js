// What the password KDFs do with memory, seen from a process of their own.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const PRELUDE = `
  import { engine } from 'fleetcipher';
  import { sha512 } from 'fleetcipher/hash';
  import * as kdf from 'fleetcipher/kdf';
  const report = (value) => console.log(JSON.stringify(value));`;

/** What `script` reports on `engine`, run through `launcher` if there is one. */
function run(engine, script, launcher = []) {
  const command = [...launcher, process.execPath, '--input-type=module', '-e', PRELUDE + script];
  const { status, stdout, stderr } = spawnSync(command[0], command.slice(1), {
    cwd: new URL('.', import.meta.url),
    env: { ...process.env, FLEETCIPHER_ENGINE: engine },
    encoding: 'utf8',
  });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** Outside CI, an engine that was not built is passed over. */
function skipWithout(engine) {
  const loads = () => run(engine, 'try { report(!!engine()) } catch { report(false) }');
  return !process.env.CI && !loads() && `no ${engine} engine`;
}

for (const engine of ['native', 'js']) {
  const skip = (process.platform !== 'linux' && 'needs ulimit -v') || skipWithout(engine);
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
    const within3Gb = ['sh', '-c', 'ulimit -v 3000000 && exec "$@"', 'sh'];
    const refusal = 'the engine could not get the memory that the call needs';
    assert.deepEqual(run(engine, script, within3Gb), [...Array(5).fill(refusal), 32]);
  });
}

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

test('wasm: each call has an instance of its own, and wipes it', {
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
  assert.equal(instances.length, 3);
  for (const [i, { grown, changed }] of instances.entries()) {
    // A reservation that was not claimed would double this.
    if (i > 0) assert.ok(grown >= 1 && grown < 1.5, `grew by ${grown} MiB for 1 MiB of work`);
    // The allocator has a few bytes of state. The shortest secret here has more.
    assert.ok(changed < 4, `${changed} bytes changed`);
  }
});
