// Work that nobody waits for any more must stop, and so let its process end.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, skipWithout } from '../../support/kdf-process.js';

/** Each would take hours, and the process is given far less. */
const ENDLESS = {
  pbkdf2Async: `sha512, 'password', 'salt', { c: 2 ** 32 - 1, signal }`,
  scryptAsync: `'password', 'salt', { N: 2 ** 16, r: 1, p: 2 ** 18, signal }`,
  argon2idAsync: `'password', 'saltsalt', { t: 2 ** 32 - 1, m: 4096, p: 2, signal }`,
};
const CALLS = Object.entries(ENDLESS).map(([name, args]) => `(signal) => kdf.${name}(${args})`);

const abortEach = `
  const reasons = [];
  for (const call of [${CALLS}]) {
    const controller = new AbortController();
    setTimeout(() => controller.abort('stop'), 30);
    reasons.push(await call(controller.signal).catch((reason) => reason));
  }
  report(reasons);`;

for (const engine of ['native', 'wasm', 'js']) {
  test(`${engine}: after an abort the process ends by itself`, {
    skip: skipWithout(engine),
  }, () => {
    assert.deepEqual(run(engine, abortEach), ['stop', 'stop', 'stop']);
  });
}

const skip = skipWithout('native');

test('process.exit does not wait for work that was aborted', { skip }, () => {
  assert.deepEqual(run('native', `${abortEach} process.exit();`), ['stop', 'stop', 'stop']);
});

test('process.exit does not wait for work that goes on', { skip }, () => {
  const script = `
    for (const call of [${CALLS}]) call();
    setTimeout(() => process.exit(report('ended')), 30);`;
  assert.equal(run('native', script), 'ended');
});

test('a Worker can be stopped in the middle of a derivation', { skip }, () => {
  const script = `
    import { once } from 'node:events';
    import { Worker } from 'node:worker_threads';
    const worker = new Worker(\`
      const kdf = require('fleetcipher/kdf');
      (${CALLS[2]})();
      setTimeout(() => require('node:worker_threads').parentPort.postMessage(0), 30);
    \`, { eval: true, execArgv: [] });
    await once(worker, 'message');
    await worker.terminate();
    report((await kdf.argon2idAsync('password', 'saltsalt', { m: 8 })).length);`;
  assert.equal(run('native', script), 32);
});
