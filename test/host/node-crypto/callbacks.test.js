import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import crypto from 'node:crypto';
import { test } from 'node:test';
import { promisify } from 'node:util';
import adapter from 'fleetcipher/compat/node-crypto';
import { root } from '../../../scripts/build/paths.js';
import { BUILDS } from '../../support/node-crypto/builds.js';
import { run } from '../../support/package.js';

const CALLS = [
  ['pbkdf2', 'pässword', 'salt', 3, 40, 'sha512'],
  ['pbkdf2', 'password', 'salt', 3, 40, 'md5'],
  ['pbkdf2', 'password', 'salt', 3, 40, 'blake2b512'],
  ['scrypt', 'password', 'salt', 40],
  ['scrypt', 'password', 'salt', 40, { cost: 16, p: 2 }],
  ['scrypt', 'password', 'salt', 0, undefined],
  ['hkdf', 'sha256', 'secret', 'salt', 'info', 40],
];

for (const [name, build] of BUILDS) {
  test(`the callback forms of the build ${name} give what Node's give`, async () => {
    for (const [method, ...args] of CALLS) {
      const outcomes = [build, crypto].map(
        (library) => new Promise((done) => library[method](...args, (...given) => done(given))),
      );
      assert.deepEqual(await outcomes[0], await outcomes[1]);
    }
    const [first, second] = await Promise.all(
      [70_000, 70_000].map((n) => promisify(build.randomBytes)(n)),
    );
    assert.ok(Buffer.isBuffer(first) && first.length === 70_000);
    assert.notDeepEqual(first.subarray(-16), second.subarray(-16));
  });
}

test('a wrong argument is thrown, and not called back', () => {
  for (const [method, ...args] of [...CALLS, ['randomBytes', 8]]) {
    const WRONG = { code: 'ERR_INVALID_ARG_TYPE' };
    assert.throws(() => adapter[method](...args, 'no function'), WRONG);
    assert.throws(() => adapter[method](null, ...args.slice(1), assert.fail), WRONG);
  }
  assert.throws(() => adapter.scrypt('a', 'b', 8, { N: 2 ** 20 }, assert.fail), /memory limit/);
});

test('the callback comes later, in the same context', async () => {
  const storage = new AsyncLocalStorage();
  let hasReturned = false;
  const outcome = new Promise((done) => {
    const callback = () => done([storage.getStore(), hasReturned]);
    storage.run('request', () => adapter.pbkdf2('password', 'salt', 9, 8, 'sha1', callback));
  });
  hasReturned = true;
  assert.deepEqual(await outcome, ['request', true]);
});

test('a key of no bytes fails through the callback', async () => {
  await assert.rejects(
    promisify(adapter.pbkdf2)('a', 'b', 1, 0, 'sha1'),
    /PBKDF2 derivation failed/,
  );
  await assert.rejects(promisify(adapter.hkdf)('sha1', 'a', 'b', 'c', 0), /HKDF derivation failed/);
});

test('what a callback throws is an uncaught exception', () => {
  const program = `
    process.on('uncaughtException', (error, origin) => console.log(error.message, origin));
    require('fleetcipher/compat/node-crypto').randomBytes(1, () => { throw new Error('mine'); });`;
  const { stdout } = run(process.execPath, ['--input-type=commonjs', '-e', program], { cwd: root });
  assert.equal(stdout, 'mine uncaughtException\n');
});
