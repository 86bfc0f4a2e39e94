import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hashPassword, needsRehash, verifyPassword } from 'fleetcipher/password';
import { load } from '../../oracles/index.js';
import { CHEAP, fixture, PASSWORDS } from '../../support/application.js';
import { seeded, text, toHex } from '../../support/bytes.js';

const [{ default: bcrypt }, bcryptjs] = await Promise.all(['bcrypt', 'bcryptjs'].map(load));
const foreign = fixture('foreign-passwords');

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
    verifyPassword(foreign.strings.bcrypt.replace('04', '16'), 'a', { signal }),
  ];
  controller.abort(new Error('gave up'));
  await Promise.all(calls.map((call) => assert.rejects(call, /gave up/)));
});

test('password: a string with a pepper verifies only with it', async () => {
  const { input, parameters, right } = fixture('argon2-pepper');
  const secret = text(parameters.secret);
  const verifying = verifyPassword(input.stored, parameters.password, { secret });
  secret.fill(1);
  assert.equal(await verifying, right.verifiesWithSecret);
  assert.equal(
    await verifyPassword(input.stored, parameters.password),
    right.verifiesWithoutSecret,
  );
});

test('password: a string verifies once its escapes are undone', async () => {
  const { input, parameters, right } = fixture('argon2-escaped-dollars');
  assert.equal(await verifyPassword(input.original, parameters.password), right.originalVerifies);
});

test('password: strings of bcrypt and Django verify beside a pepper, and need a new hash', async () => {
  const { password, strings } = foreign;
  for (const stored of [...Object.values(strings), `{bcrypt}${strings.bcrypt}`]) {
    const bytes = text(password);
    const verifying = verifyPassword(`${stored}  `, bytes, { secret: 'pepper' });
    bytes.fill(1);
    assert.equal(await verifying, true, stored);
    assert.equal(await verifyPassword(stored, password.slice(1)), false, stored);
    assert.equal(needsRehash(stored, { m: 64, t: 2, p: 8 }), true);
  }
});

test("password: bcrypt gives the verdicts of npm's bcrypt and of bcryptjs", async () => {
  const random = seeded('bcrypt');
  for (const password of [...PASSWORDS, 'a\0b']) {
    for (const version of ['2a', '2b']) {
      const salt = `$${version}$04$${toHex(random.bytes(11)).slice(1)}u`;
      for (const peer of [bcrypt, bcryptjs]) {
        const stored = peer.hashSync(password, salt);
        assert.equal(await verifyPassword(stored, password), true, `${stored} of ${password}`);
        assert.equal(await verifyPassword(stored, `!${password}`), false);
        if (version === '2a') continue;
        const longer = `${password}!`;
        assert.equal(await verifyPassword(stored, longer), peer.compareSync(longer, stored));
      }
    }
  }
});

test('password: bcrypt takes any bytes, and salts with every digit', async () => {
  const random = seeded('bytes');
  for (let i = 0; i < 40; i++) {
    const password = Buffer.from(random.bytes(2 * i));
    const stored = bcrypt.hashSync(
      password,
      `$2b$04$${bcryptjs.encodeBase64(random.bytes(16), 16)}`,
    );
    assert.equal(await verifyPassword(stored, password), true, stored);
  }
});

test('password: the event loop turns while bcrypt works', async () => {
  const stored = bcrypt.hashSync('a', 10);
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  assert.equal(await verifyPassword(stored, 'a').finally(() => clearInterval(timer)), true);
  assert.ok(turns > 2, `${turns} turns`);
});
