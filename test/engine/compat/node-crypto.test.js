import assert from 'node:assert/strict';
import { test } from 'node:test';
import { promisify } from 'node:util';
import adapter from 'fleetcipher/compat/node-crypto';
import { filled } from '../../support/bytes.js';
import { compareWithNode } from '../../support/node-crypto/differential.js';

test('node-crypto: random calls of every algorithm give what node:crypto gives', () => {
  assert.ok(compareWithNode(adapter, 'engine', 1).get('update') > 100);
});

/** RFC 9106, section 5. */
const argon2Inputs = () => ({
  message: filled(32, 1),
  nonce: filled(16, 2),
  secret: filled(8, 3),
  associatedData: filled(12, 4),
  memory: 32,
  passes: 3,
  parallelism: 4,
  tagLength: 32,
});

test('node-crypto: Argon2 gives the published tags', async () => {
  const TAGS = {
    argon2d: '512b391b6f1162975371d30919734294f868e3be3984f3c1a13a4db9fabe4acb',
    argon2i: 'c814d9d1dc7f37aa13f0d77f2494bda1c8de6b016dd388d29952a4c4672b6ce8',
    argon2id: '0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659',
  };
  for (const [name, tag] of Object.entries(TAGS)) {
    assert.equal(adapter.argon2Sync(name, argon2Inputs()).toString('hex'), tag);
    assert.equal((await promisify(adapter.argon2)(name, argon2Inputs())).toString('hex'), tag);
  }
});

test('node-crypto: a callback form has its inputs once it returns', async () => {
  const CALLS = {
    pbkdf2: [filled(9, 1), filled(9, 2), 2000, 32, 'sha256'],
    scrypt: [filled(9, 1), filled(9, 2), 32, { N: 64 }],
    hkdf: ['sha256', filled(9, 1), filled(9, 2), filled(9, 3), 32],
    argon2: ['argon2id', argon2Inputs()],
  };
  for (const [name, args] of Object.entries(CALLS)) {
    const expected = adapter[`${name}Sync`](...args);
    const pending = promisify(adapter[name])(...args);
    for (const input of [...args, ...Object.values(args[1])]) input.fill?.(9);
    Object.assign(args.at(-1), { N: 2, passes: 1 });
    assert.deepEqual(await pending, expected, name);
  }
});
