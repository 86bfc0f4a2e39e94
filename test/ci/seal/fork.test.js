// A real `fork`, which copies a process's memory. Node's own `fork` starts a new program, and V8
// keeps its heap from the child of a real one, so the addon's host here is `fork.c`.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { dist, root } from '../../../scripts/build/paths.js';
import { temporaryFolder } from '../../support/package.js';

const outputOf = (...command) => execFileSync(command[0], command.slice(1), { encoding: 'utf8' });

test('parent and child draw different nonces after a fork', () => {
  const addon = join(dist, 'node', `fleetcipher-linux-${process.arch}.node`);
  const imports = outputOf('nm', '--dynamic', '--undefined-only', addon).match(/\bnapi_\w+/g);
  const standIns = imports.map((name) => `__attribute__((weak)) int ${name}() { return 0; }`);
  const host = join(temporaryFolder(), 'host');
  const sources = [join(root, 'test/ci/seal/fork.c'), '-x', 'c', '-'];
  execFileSync('gcc', ['-rdynamic', '-o', host, ...sources], { input: standIns.join('\n') });

  const lines = outputOf(host, addon).trim().split('\n');
  const distinct = (column) => new Set(lines.map((line) => line.split(' ')[column])).size;
  assert.equal(distinct(0), 41);
  // The control: a generator that keeps its state in the process repeats itself.
  assert.equal(distinct(1), 21);
});
