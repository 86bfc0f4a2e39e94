// After each call, no key or plaintext is on the stack of the main thread or of the pool's threads.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { root } from '../../../scripts/build/paths.js';
import { configurations } from '../../../scripts/support/engines.js';
import { assertCleanStacks, assertControlIsCaught } from '../../support/stack/run.js';

const addon = join(root, 'dist', 'node', `fleetcipher-linux-${process.arch}.node`);
const natives = configurations().available.filter(({ name }) => name === 'native');
const skip =
  (process.platform !== 'linux' && 'needs /proc') || (natives.length === 0 && 'needs the addon');

describe('the native stacks', { skip, concurrency: true }, () => {
  for (const { isa } of natives) {
    test(`hold no secret on ${isa}`, () => assertCleanStacks(addon, { isa }));
  }

  const control = { skip: spawnSync('readelf', ['--version']).status !== 0 && 'needs readelf' };
  test('control: an addon that does not scrub is caught', control, (t) =>
    assertControlIsCaught(t, addon),
  );
});
