// What the released addons do with secrets where `npm test` cannot see: on arm64, and on other hosts.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { tools } from '../../../scripts/build/paths.js';
import { offlineEnv, programs } from '../../runtimes/index.js';
import { run } from '../../support/package.js';
import { assertCleanStacks, assertControlIsCaught } from '../../support/stack/run.js';
import { installApp } from './support/app.js';

const folder = join(installApp(), 'node_modules/fleetcipher/dist/node');
const addon = (system) => join(folder, `fleetcipher-${system}.node`);

describe('the stacks of Linux arm64', { concurrency: true }, () => {
  const qemu = ['qemu-aarch64', '-cpu', 'max,sve=off,pauth=off', '-L', '/usr/aarch64-linux-gnu'];
  const options = { command: [...qemu, join(tools, 'node-arm64', 'bin', 'node')], isBrief: true };
  test('hold no secret', () => assertCleanStacks(addon('linux-arm64'), options));
  test('control: an addon that does not scrub is caught', (t) =>
    assertControlIsCaught(t, addon('linux-arm64'), options));
});

// These hosts give the address of a SharedArrayBuffer to whoever asks for an ArrayBuffer's.
for (const host of ['node26', 'bun']) {
  test(`${host}: a frame that another thread could write is refused`, () => {
    const script = `
      const addon = { exports: {} };
      process.dlopen(addon, ${JSON.stringify(addon('linux-x64'))});
      const FRAME_BYTES = 70656;
      addon.exports.run(new ArrayBuffer(FRAME_BYTES));
      try {
        addon.exports.run(new SharedArrayBuffer(FRAME_BYTES));
      } catch (error) {
        console.log(error.code);
      }`;
    const { stdout } = run(programs[host], ['-e', script], { env: offlineEnv });
    assert.equal(stdout.trim(), 'ERR_INVALID_ARGUMENT');
  });
}
