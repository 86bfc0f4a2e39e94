import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { test } from 'node:test';
import { root } from '../../../scripts/build/paths.js';
import { programs } from '../../runtimes/index.js';
import { run } from '../../support/package.js';

const key = crypto.pbkdf2Sync('password', 'salt', 2, 32, 'sha256');
const cipher = crypto.createCipheriv('aes-256-cbc', key, 'sixteen letters.');
const expected = {
  stored: cipher.update('Café 😀', 'utf8', 'base64') + cipher.final('base64'),
  digest: crypto.hash('sha256', 'Café 😀'),
  isNodeLike: true,
};

for (const [name, flags] of Object.entries({ node26: [], bun: [], deno: ['run', '-A'] })) {
  test(`streams, Buffers and callbacks work on ${name}`, () => {
    const args = [...flags, 'test/ci/node-crypto/on-runtime.js'];
    assert.deepEqual(JSON.parse(run(programs[name], args, { cwd: root }).stdout), expected);
  });
}

test('the random sequences agree with Node 26, the release that the adapter follows', () => {
  const args = ['--test-reporter=tap', 'test/host/node-crypto/differential.test.js'];
  assert.match(run(programs.node26, args, { cwd: root }).stdout, /^# pass 4$/m);
});
