import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hashPassword, needsRehash, verifyPassword } from 'fleetcipher/password';
import { CHEAP, fixture } from '../../support/application.js';
import { text } from '../../support/bytes.js';

test('password: verifies the string that its first release stored', async () => {
  const { cheapHash, password } = fixture('stored');
  assert.equal(await verifyPassword(cheapHash, password), true);
});

test('password: only the password that was hashed is right', async () => {
  for (const password of ['', 'hunter2', 'pässword 🔑', 'a\0b', 'long'.repeat(100)]) {
    const stored = await hashPassword(password, CHEAP);
    assert.match(stored, /^\$argon2id\$v=19\$m=16,t=1,p=1\$[A-Za-z\d+/]{22}\$[A-Za-z\d+/]{43}$/);
    assert.equal(await verifyPassword(stored, text(password)), true);
    assert.equal(await verifyPassword(stored, `${password}\0`), false);
    assert.equal(needsRehash(stored, CHEAP), false);
  }
});

test('password: each hash has its own salt', async () => {
  const [a, b] = await Promise.all([0, 1].map(() => hashPassword('same', CHEAP)));
  assert.notEqual(a.split('$')[4], b.split('$')[4]);
});

test('password: bytes are read at the call, and left as they were', async () => {
  const password = text('hunter2');
  const hashing = hashPassword(password, CHEAP);
  password.fill(1);
  assert.equal(await verifyPassword(await hashing, 'hunter2'), true);
  assert.deepEqual([...new Set(password)], [1]);
});

test('password: an abort rejects with its reason', async () => {
  const controller = new AbortController();
  const { signal } = controller;
  const calls = [
    hashPassword('a', { signal }),
    verifyPassword(fixture('stored').defaultHash, 'a', { signal }),
  ];
  controller.abort(new Error('gave up'));
  await Promise.all(calls.map((call) => assert.rejects(call, /gave up/)));
});
