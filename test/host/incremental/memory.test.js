import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root } from '../../../scripts/build/paths.js';
import { run } from '../../support/package.js';

/** By how many MiB live memory grows while 32 MiB go through `update`, whose result is `kept`. */
function growth(cipher, nonceLength, kept) {
  const program = `
    import { ${cipher} as cipher } from 'fleetcipher/aes';
    import { encryptor, unverifiedDecryptor } from 'fleetcipher/incremental';
    const args = [cipher, new Uint8Array(32), new Uint8Array(${nonceLength})];
    const [e, d, list] = [encryptor(...args), unverifiedDecryptor(...args), []];
    function live() {
      gc();
      gc();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    const before = live();
    for (let i = 0; i < 512; i++) {
      const result = d.update(e.update(new Uint8Array(65_537)));
      if (${kept}) list.push(result);
    }
    console.log((live() - before) / 2 ** 20);
    e.destroy(d.destroy(list));`;
  const flags = ['--expose-gc', '--input-type=module', '--eval', program];
  return Number(run(process.execPath, flags, { cwd: root }).stdout);
}

test('memory does not grow with the message', () => {
  assert.ok(growth('gcm', 12, false) < 4);
  assert.ok(growth('cbc', 16, false) < 4);
});

test('control: pieces that are kept are seen', () => assert.ok(growth('gcm', 12, true) > 28));
