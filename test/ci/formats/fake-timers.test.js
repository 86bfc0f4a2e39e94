// Streams under the fake timers of other test runners. test/host/formats has node:test's.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { run, temporaryFolder } from '../../support/package.js';
import { toolPath } from '../package/support/app.js';

const cwd = fileURLToPath(new URL('runners', import.meta.url));

const jest = { testMatch: ['<rootDir>/*.spec.cjs'], transform: {}, watchman: false };
const RUNNERS = {
  Jest: [
    toolPath('jest/bin/jest.js'),
    '--json',
    '--cacheDirectory',
    temporaryFolder(),
    '--config',
    JSON.stringify(jest),
  ],
  Vitest: ['node_modules/vitest/vitest.mjs', 'run', '--globals', '--no-cache', '--reporter=json'],
};

for (const [name, args] of Object.entries(RUNNERS)) {
  test(`a short stream ends under ${name}'s fake timers`, () => {
    assert.match(run(process.execPath, args, { cwd }).stdout, /"numPassedTests":1\b/);
  });
}
