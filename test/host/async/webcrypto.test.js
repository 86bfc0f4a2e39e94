// Node's own WebCrypto drives the build for browsers. test/ci/browsers runs the same in real ones.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { configurations } from '../../../scripts/support/engines.js';

const skip = configurations().missing.includes('wasm') && 'the wasm engine is not built';

test('the executors on WebCrypto pass their tests', { skip }, () => {
  const file = fileURLToPath(new URL('../../support/web/webcrypto.js', import.meta.url));
  const { FLEETCIPHER_ENGINE, NODE_TEST_CONTEXT, ...env } = process.env;
  const args = ['--conditions=browser', '--test-reporter=tap', file];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /^# pass [1-9]\d+$/m);
});
