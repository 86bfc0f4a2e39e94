import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { configurations } from '../../../scripts/support/engines.js';

const { available } = configurations();
const has = (engine) => available.some(({ name }) => name === engine);

/** What `engine()` returns, or the code that it throws, in a new process. */
function choose(env, ...flags) {
  const script = `try { console.log(JSON.stringify(require('fleetcipher').engine())) }
    catch (error) { console.log(JSON.stringify({ code: error.code })) }`;
  const options = { env: { ...process.env, FLEETCIPHER_ENGINE: '', FLEETCIPHER_ISA: '', ...env } };
  return JSON.parse(spawnSync(process.execPath, [...flags, '-e', script], options).stdout);
}

const UNAVAILABLE = { code: 'ERR_ENGINE_UNAVAILABLE' };

test('the fastest engine that loads is chosen, with a reason for each one before it', () => {
  assert.equal(choose().name, available[0].name);
  assert.equal(choose({}, '--no-addons').name, has('wasm') ? 'wasm' : 'js');
  const { name, skipped } = choose({}, '--no-addons', '--jitless');
  assert.equal(name, 'js');
  assert.deepEqual(
    skipped.map((reason) => reason.split(':')[0]),
    ['native', 'wasm'],
  );
});

test('a forced engine that cannot load is an error', () => {
  assert.deepEqual(choose({ FLEETCIPHER_ENGINE: 'native' }, '--no-addons'), UNAVAILABLE);
  assert.deepEqual(choose({ FLEETCIPHER_ENGINE: 'wasm' }, '--jitless'), UNAVAILABLE);
  assert.deepEqual(choose({ FLEETCIPHER_ENGINE: 'fast' }), UNAVAILABLE);
});

test('FLEETCIPHER_ISA is a cap, and must be a known name', { skip: !has('native') }, () => {
  assert.equal(choose({ FLEETCIPHER_ISA: 'avx512' }).isa, available[0].isa);
  assert.equal(choose({ FLEETCIPHER_ISA: 'portable' }).isa, 'portable');
  assert.deepEqual(choose({ FLEETCIPHER_ISA: 'avx3' }), UNAVAILABLE);
});
