// The modules of docs/recipes.md, as they stand there.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { generateKey } from 'fleetcipher';
import { keyring } from 'fleetcipher/keyring';
import { hashPassword, needsRehash, verifyPassword } from 'fleetcipher/password';
import { root } from '../../../scripts/build/paths.js';
import { fixture } from '../../support/application.js';
import { openDatabase } from './database/index.js';

const folder = mkdtempSync(join(tmpdir(), 'fleetcipher-recipes-'));
mkdirSync(join(folder, 'node_modules'));
symlinkSync(root, join(folder, 'node_modules/fleetcipher'), 'junction');
const drizzle = join(root, 'test/ci/application/database/node_modules/drizzle-orm');
symlinkSync(drizzle, join(folder, 'node_modules/drizzle-orm'), 'junction');

const recipes = {};
const page = readFileSync(join(root, 'docs/recipes.md'), 'utf8');
for (const { index, 1: code } of page.matchAll(/^```js\n(.*?)^```/gms)) {
  const path = join(folder, `${index}.mjs`);
  writeFileSync(path, code);
  Object.assign(recipes, await import(pathToFileURL(path)));
}

const db = openDatabase();
await db.$client.exec(`
  CREATE TABLE users (id text PRIMARY KEY, email text NOT NULL);
  CREATE TABLE lookups (hash text PRIMARY KEY, owner text NOT NULL);
  CREATE TABLE tenants (id text PRIMARY KEY, wrapped text NOT NULL);
`);
after(async () => {
  await db.$client.close();
  rmSync(folder, { recursive: true });
});

const isUniqueViolation = (error) => error.cause.code === '23505';

test('a column stays unique and searchable at each step of a rotation', async () => {
  const { users, lookups, saveEmail, findUserId, rotate } = recipes;
  const keys = { 1: generateKey(), 2: generateKey() };
  const [old, added, moved, last] = [
    keyring({ 1: keys[1] }),
    keyring(keys, { current: 1 }),
    keyring(keys, { current: 2 }),
    keyring({ 2: keys[2] }),
  ];
  const ids = [];

  /** Servers with these rings run side by side. Each adds a user, and each must see all users. */
  async function serve(...rings) {
    for (const ring of rings) {
      const id = `zoë${ids.length}`;
      ids.push(id);
      await saveEmail(db, ring, id, `${id}@example.com`);
    }
    for (const ring of rings) {
      for (const id of ids) {
        const typed = `${id}@Example.com`.normalize('NFD');
        assert.equal(await findUserId(db, ring, typed), id);
        await assert.rejects(saveEmail(db, ring, 'twin', typed), isUniqueViolation);
      }
      assert.equal(await findUserId(db, ring, 'nobody@example.com'), undefined);
    }
  }

  await serve(old, added);
  await serve(added, moved);
  assert.equal(await findUserId(db, last, 'zoë0@example.com'), undefined, 'before the job');
  assert.deepEqual(await rotate(db, moved), []);
  await serve(moved, last);
  assert.deepEqual(await rotate(db, last), []);
  await serve(last);

  const rows = await db.select().from(users);
  assert.deepEqual(
    rows.map(({ id, email }) => last.openText(email, `users.email:${id}`)).sort(),
    ids.map((id) => `${id}@example.com`),
  );
  assert.equal((await db.select().from(lookups)).length, ids.length);

  await saveEmail(db, last, ids[0], 'new@example.com');
  assert.equal(await findUserId(db, last, `${ids[0]}@example.com`), undefined);
  await db.insert(users).values({ id: 'copied', email: rows[1].email });
  const failed = (await rotate(db, last)).map(({ id, error }) => [id, error.code]);
  assert.deepEqual(failed, [['copied', 'ERR_AUTHENTICATION']]);
});

test("a tenant's key opens only its data, and goes with its row", async () => {
  const { tenants, addTenant, withTenant, eraseTenant } = recipes;
  const master = keyring({ 1: generateKey() });
  const kms = {
    wrap: async (key, id) => Buffer.from(master.seal(key, id)).toString('base64'),
    unwrap: async (wrapped, id) => master.open(Buffer.from(wrapped, 'base64'), id),
  };
  const notes = {};
  for (const id of ['a', 'b']) {
    await addTenant(db, kms, id);
    notes[id] = await withTenant(db, kms, id, async (ring) => ring.sealText(`of ${id}`));
  }
  const read = (id, note) => withTenant(db, kms, id, (ring) => ring.openText(note));
  const forged = { code: 'ERR_AUTHENTICATION' };
  await assert.rejects(addTenant(db, kms, 'a'), isUniqueViolation);
  assert.equal(await read('a', notes.a), 'of a');
  await assert.rejects(read('b', notes.a), forged);

  const [{ wrapped }] = await db.select().from(tenants);
  await db.insert(tenants).values({ id: 'copied', wrapped });
  await assert.rejects(read('copied', notes.a), forged);

  await eraseTenant(db, 'a');
  await assert.rejects(read('a', notes.a), /no such tenant/);
  await addTenant(db, kms, 'a');
  await assert.rejects(read('a', notes.a), forged);
  assert.equal(await read('b', notes.b), 'of b');
});

test('a login replaces each old hash, and a failure waits for the deadline', async (t) => {
  const { password, strings } = fixture('foreign-passwords');
  const cheap = await hashPassword(password, { m: 64 });
  const hashes = new Map(Object.entries({ ...strings, cheap }));
  const users = {
    hashOf: (name) => (name === 'unusable' ? `!${'a'.repeat(40)}` : hashes.get(name)),
    replace: (name, old, next) => hashes.get(name) === old && hashes.set(name, next),
  };
  for (const name of hashes.keys()) {
    assert.equal(await recipes.logIn(users, name, password), true);
    assert.equal(needsRehash(hashes.get(name)), false);
    assert.equal(await recipes.logIn(users, name, password), true);
  }

  hashes.set('old', strings.bcrypt);
  // The deadline's timer gives this in place of `false`, which shows that the result is its own.
  const { setTimeout } = globalThis;
  t.mock.method(globalThis, 'setTimeout', (call, ms, value) =>
    value === false ? call('refused at the deadline') : setTimeout(call, ms, value),
  );
  for (const name of ['old', 'cheap', 'nobody', 'unusable']) {
    assert.equal(await recipes.logIn(users, name, ''), 'refused at the deadline');
  }
  assert.equal(hashes.get('old'), strings.bcrypt);
});

test("better-auth's hash is named, and verifies once it is converted", async () => {
  // From hashPassword of better-auth 1.7.
  const password = '\ufb01ne horsé';
  const stored =
    '18cce7639a31e570b2e1e4828849dc70:6488d777e522687291523aca2242a883f304d24dcb2aa99f321657f4d42844f4700bdeac0887c569bc838c77141d711cca10168002fb56889a3f6cc2071eb7cd';
  await assert.rejects(verifyPassword(stored, password), /better-auth/);
  const converted = recipes.fromBetterAuth(stored);
  assert.equal(await verifyPassword(converted, password.normalize('NFKC')), true);
  assert.equal(await verifyPassword(converted, 'fine horse'), false);
});
