import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { hashPassword, needsRehash, verifyPassword } from 'fleetcipher/password';
import { load } from '../../oracles/index.js';
import { CHEAP, fixture } from '../../support/application.js';

const { default: argon2 } = await load('argon2');
const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;

const password = 'pässword 🔑';
const stored = await hashPassword(password, CHEAP);
const withCosts = (costs) => stored.replace('m=16,t=1,p=1', costs);
const SMALL = { memoryCost: 1024, timeCost: 2, parallelism: 2 };

async function assertVerifies(string) {
  assert.equal(await verifyPassword(string, password), true, string);
  assert.equal(await verifyPassword(string, 'password'), false, string);
}

test('it loads by require, and with .js', async () => {
  const require = createRequire(import.meta.url);
  for (const module of [require('fleetcipher/password'), await import('fleetcipher/password.js')]) {
    assert.equal(await module.verifyPassword(stored, password), true);
  }
});

test('strings from PHP, and from the first release, verify', async () => {
  const { input, parameters, right } = fixture('argon2-strings');
  assert.equal(await verifyPassword(input.argon2i, parameters.password), right.argon2iVerifies);
  assert.equal(await verifyPassword(input.argon2id, parameters.password), right.argon2idVerifies);
  const first = fixture('stored');
  assert.equal(await verifyPassword(first.defaultHash, first.password), true);
});

test("the defaults are those of npm's argon2, which reads what we write", async () => {
  const ours = await hashPassword(password);
  assert.ok(ours.startsWith('$argon2id$v=19$m=65536,t=3,p=4$'));
  assert.deepEqual([needsRehash(ours), argon2.needsRehash(ours)], [false, false]);
  assert.equal(await argon2.verify(ours, password), true);
  assert.equal(await argon2.verify(stored, 'password'), false);
});

test("every kind of string from npm's argon2 verifies", async () => {
  const kinds = [
    ...[0, 1, 2].flatMap((type) => [0x10, 0x13].map((version) => ({ type, version }))),
    { hashLength: 10, salt: Buffer.alloc(8, 1) },
    { hashLength: 256, salt: Buffer.alloc(64, 1) },
    { memoryCost: 1031, parallelism: 3 },
    { associatedData: Buffer.from('example.com') },
  ];
  for (const kind of kinds)
    await assertVerifies(await argon2.hash(password, { ...SMALL, ...kind }));
  assert.equal(await verifyPassword(await argon2.hash('\ud83d', SMALL), '\ud83d'), true);
});

test("libsodium's crypto_pwhash_str agrees both ways", async () => {
  await assertVerifies(sodium.crypto_pwhash_str(password, 2, 1024 * 1024));
  for (const ours of [stored, await hashPassword(password, { m: 1024 })]) {
    assert.equal(sodium.crypto_pwhash_str_verify(ours, password), true);
    assert.equal(sodium.crypto_pwhash_str_verify(ours, 'password'), false);
  }
});

test('a string is the same as columns, buffers and other writers keep it', async () => {
  const [, , , , salt, hash] = stored.split('$');
  const forms = [
    stored.padEnd(255),
    stored.padEnd(128, '\0'),
    `\ufeff${stored}\r\n`,
    withCosts('m=16,p=1,t=1'),
    stored.replace(`${salt}$${hash}`, `${salt}==$${hash}=`),
  ];
  for (const form of forms) {
    await assertVerifies(form);
    assert.equal(needsRehash(form, CHEAP), false);
  }
  const old = await argon2.hash(password, { ...SMALL, version: 0x10 });
  await assertVerifies(old.replace('$v=16', ''));
});

test('every byte of the hash is compared', async () => {
  const start = stored.slice(0, -43);
  for (let at = 0; at < 32; at++) {
    const hash = Buffer.from(stored.slice(-43), 'base64');
    hash[at] ^= 1;
    assert.equal(await verifyPassword(start + hash.toString('base64'), password), false);
  }
});

test('what is not an Argon2 string is described, and not quoted', async () => {
  const bcrypt = '$10$N9qo8uLOickgx2ZMRZoMyeIjZAgcfl7p92ldGxad68LJZdL17lhWy';
  const faults = [
    ...['$2', '$2a', '$2b', '$2y', '{bcrypt}$2a', 'bcrypt_sha256$$2b'].map((start) => [
      start + bcrypt,
      /it is a bcrypt hash/,
    ]),
    ['$scrypt$ln=16,r=8,p=1$aaaa$bbbb', /a scrypt hash/],
    ['$7$C6..../....aaaa$bbbb', /a scrypt hash/],
    ['pbkdf2_sha256$600000$aaaa$bbbb', /a PBKDF2 hash/],
    ['$y$j9T$aaaa$bbbb', /a yescrypt hash/],
    ['$6$aaaa$bbbb', /a crypt-SHA hash/],
    ['$1$aaaa$bbbb', /a crypt-MD5 hash/],
    ['$P$Baaaabbbb', /a phpass hash/],
    ['', /empty/],
    ['hunter2', /password is the second argument/],
    [`argon2${stored}`, /remove the label/],
    [`"${stored}"`, /label or quote/],
    ['=19=16,t=1,p=1/bbbb', /expand its "\$" signs/],
    [stored.replace('id', 'ds'), /does not begin/],
    [stored.slice(0, 40), /cut short/],
    [stored.slice(0, -31), /hash has under 10 bytes/],
    [stored.slice(0, -43), /hash has under 10 bytes/],
    [stored.slice(0, -2), /hash is not base64/],
    [`${stored}$`, /too many fields/],
    [`${stored.slice(0, -9)} ${stored.slice(-8)}`, /a space/],
    [stored.replace('v=19', 'v=20'), /version/],
    [stored.replace(/\$[^$]{22}\$/, '$c2FsdA$'), /salt has under 8 bytes/],
    [withCosts('m=16,t=0,p=1'), /"t" is not a positive integer/],
    [withCosts('m=1e3,t=1,p=1'), /"m" is not a positive integer/],
    [withCosts('m=16,t=1'), /"p" is not a positive integer/],
    [withCosts('m=16,t=1,p=3'), /less than 8 times/],
    [withCosts('m=16,t=1,p=1,m=16'), /unknown or repeated/],
    [withCosts('m=16,t=1,p=1,keyid=AAAA'), /secret key/],
  ];
  for (const [string, message] of faults) {
    const expected = { code: 'ERR_FORMAT', message };
    await assert.rejects(verifyPassword(string, password), expected, string);
    assert.throws(() => needsRehash(string), expected);
    const error = await verifyPassword(string, password).catch((thrown) => thrown);
    assert.doesNotMatch(error.message, /hunter2|bbbb|N9qo/);
  }
});

test('absurd costs are refused before the event loop turns', async () => {
  const absurd = [
    ['m=1048577,t=1,p=1', /"maxMemory" is 1073741824 bytes/],
    ['m=4294967295,t=1,p=1', /"maxMemory"/],
    [`m=${'9'.repeat(400)},t=1,p=1`, /"maxMemory"/],
    ['m=8,t=4294967295,p=1', /limit is 1024/],
    ['m=8,t=1025,p=1', /limit is 1024/],
    ['m=65536,t=1,p=256', /limit is 255/],
    ['m=65536,t=129,p=1', /limit is 8388608/],
    [`m=16,t=1,p=1,data=${'A'.repeat(1e7)}`, /at most 1024 characters/],
  ];
  for (const [costs, message] of absurd) {
    const outcome = Promise.race([verifyPassword(withCosts(costs), password), 'still working']);
    await assert.rejects(outcome, { code: 'ERR_LIMIT', message });
  }
  assert.equal(needsRehash(withCosts(absurd[0][0])), true);
});

test('the limits themselves are allowed', async () => {
  await assertVerifies(await hashPassword(password, { m: 8, t: 1024, p: 1 }));
  await assertVerifies(await hashPassword(password, { m: 2040, t: 1, p: 255 }));
  assert.equal(await verifyPassword(stored, password, { maxMemory: 16384 }), true);
  await assert.rejects(verifyPassword(stored, '', { maxMemory: 16383 }), { code: 'ERR_LIMIT' });

  // These would take seconds, so an abort shows that they passed the checks.
  const signal = AbortSignal.abort(new Error('accepted'));
  await assert.rejects(verifyPassword(withCosts('m=1048576,t=8,p=1'), '', { signal }), /accepted/);
  const highMemory = withCosts('m=2097152,t=1,p=4');
  await assert.rejects(verifyPassword(highMemory, '', { signal, maxMemory: 2 ** 31 }), /accepted/);
});

test('hashPassword writes nothing that verifyPassword would refuse', async () => {
  for (const costs of [{ m: 2 ** 20 + 1 }, { m: 64, t: 1025 }, { p: 256 }, { t: 129 }]) {
    await assert.rejects(hashPassword(password, costs), { code: 'ERR_LIMIT' });
  }
});

test('needsRehash is true of whatever hashPassword would not write now', async () => {
  for (const change of [{ m: 32 }, { m: 8 }, { t: 2 }, { p: 2 }]) {
    assert.equal(needsRehash(stored, { ...CHEAP, ...change }), true);
  }
  const rehashes = async (kind) =>
    needsRehash(await argon2.hash(password, { ...SMALL, ...kind }), { m: 1024, t: 2, p: 2 });
  for (const kind of [
    { type: 1 },
    { version: 16 },
    { hashLength: 16 },
    { salt: Buffer.alloc(8) },
  ]) {
    assert.equal(await rehashes(kind), true);
  }
  assert.equal(await rehashes({ hashLength: 64 }), false);
});

test('wrong arguments, and options under other names, are refused', async () => {
  const calls = [
    () => hashPassword(undefined),
    () => hashPassword(1234),
    () => hashPassword(password, 10),
    () => hashPassword(password, { memoryCost: 65536 }),
    () => hashPassword(password, { m: 31 }),
    () => hashPassword(password, { t: '3' }),
    () => hashPassword(password, { signal: 1 }),
    () => verifyPassword(null, password),
    () => verifyPassword(stored, undefined),
    () => verifyPassword(stored, [password]),
    () => verifyPassword(stored, password, { secret: 'pepper' }),
    async () => needsRehash(stored, { timeCost: 3 }),
  ];
  for (const call of calls) await assert.rejects(call, { code: 'ERR_INVALID_ARGUMENT' });
});
