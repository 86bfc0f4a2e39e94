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
const foreign = fixture('foreign-passwords').strings;
const withScryptCosts = (N, r, p) =>
  foreign.scrypt.replace('$64$', () => `$${N}$`).replace('$3$2$', () => `$${r}$${p}$`);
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

test("a pepper agrees both ways with npm's argon2", async () => {
  for (const given of ['pëpper', Buffer.alloc(200, 7)]) {
    const secret = Buffer.from(given);
    const ours = await hashPassword(password, { ...CHEAP, secret: given });
    assert.equal(await argon2.verify(ours, password, { secret }), true);
    assert.equal(await argon2.verify(ours, password), false);
    const theirs = await argon2.hash(password, { ...SMALL, secret });
    assert.equal(await verifyPassword(theirs, password, { secret: given }), true);
    assert.equal(await verifyPassword(theirs, password, { secret: 'other' }), false);

    const naming = ours.replace('p=1', 'p=1,keyid=AAAA');
    assert.equal(await verifyPassword(naming, password, { secret }), true);
    await assert.rejects(verifyPassword(naming, password), {
      code: 'ERR_FORMAT',
      message: /keyid/,
    });
  }
});

test('a string that its column has cut does not pass for a wrong password', async () => {
  const leavesSixteenBytes = stored.length - 43 + 22;
  for (const string of [stored, foreign.bcrypt, foreign.pbkdf2_sha256, foreign.scrypt]) {
    for (let width = 20; width < string.replace(/=+$/, '').length; width++) {
      if (string === stored && width === leavesSixteenBytes) continue;
      await assert.rejects(verifyPassword(string.slice(0, width), password), {
        code: 'ERR_FORMAT',
        message: /cut short/,
      });
    }
  }
});

test('every byte of the hash is compared', async () => {
  const start = stored.slice(0, -43);
  for (let at = 0; at < 32; at++) {
    const hash = Buffer.from(stored.slice(-43), 'base64');
    hash[at] ^= 1;
    assert.equal(await verifyPassword(start + hash.toString('base64'), password), false);
  }
});

test('what cannot be read is described, and not quoted', async () => {
  const escaped = fixture('argon2-escaped-dollars').input;
  const faults = [
    [escaped.doubled, /each "\$" is doubled/],
    [escaped.backslashes, /each "\$" has a backslash before it/],
    ...Object.values(foreign).flatMap((string) => [
      [string.replaceAll('$', '$$$$'), /is doubled/],
      [string.replaceAll('$', '\\$'), /has a backslash/],
      [encodeURIComponent(string), /%24/],
      [`${string}$`, /too many fields/],
      [string.slice(0, string.lastIndexOf('$')), /cut short/],
      [`"${string}"`, /label or quote/],
    ]),
    [`${'ab'.repeat(16)}:${'bb'.repeat(64)}`, /better-auth.*recipes\.md converts it$/],
    ['bb'.repeat(32), /a bare digest/],
    ['md5$aaaa$bbbb', /salted MD5/],
    [`{CRYPT}${foreign.bcrypt}`, /remove the label/],
    ...['$2$', '$2x$'].map((start) => [start + foreign.bcrypt.slice(4), /version/]),
    ...['03', '32', '4', '0x'].map((cost) => [foreign.bcrypt.replace('04', cost), /its cost/]),
    [foreign.bcrypt.slice(0, 50), /lacks 10 of its digits/],
    [`${foreign.bcrypt}a`, /after its end/],
    [`${foreign.bcrypt.slice(0, -1)}/`, /last character/],
    [`${foreign.bcrypt.slice(0, -2)}+.`, /not a digit/],
    [foreign.pbkdf2_sha256.slice(0, -4), /hash has under 32 bytes/],
    [foreign.pbkdf2_sha256.replace('sha256', 'sha1'), /hash has over 20 bytes/],
    [foreign.pbkdf2_sha1.replace('$100$', '$0$'), /"iterations"/],
    [foreign.scrypt.replace('$64$', '$65$'), /power of 2/],
    [foreign.scrypt.replace('$64$', '$1$'), /power of 2/],
    ['$scrypt$ln=16,r=8,p=1$aaaa$bbbb', /a scrypt hash/],
    ['$7$C6..../....aaaa$bbbb', /a scrypt hash/],
    ['pbkdf2:sha256:600000$aaaa$bbbb', /a PBKDF2 hash/],
    ['$y$j9T$aaaa$bbbb', /a yescrypt hash/],
    ['$6$aaaa$bbbb', /a crypt-SHA hash/],
    ['$1$aaaa$bbbb', /a crypt-MD5 hash/],
    ['$P$Baaaabbbb', /a phpass hash/],
    ['', /empty/],
    ['hunter2', /If it is the password, that is the second argument/],
    ['$other$aaaa$bbbb', /bcrypt or Django do$/],
    [`{argon2}${stored}`, /remove the label/],
    [`"${stored}"`, /label or quote/],
    ['=19=16,t=1,p=1/bbbb', /expand its "\$" signs/],
    [stored.replace('id', 'ds'), /its variant/],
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
  ];
  for (const [string, message] of faults) {
    const expected = { code: 'ERR_FORMAT', message };
    await assert.rejects(verifyPassword(string, password), expected, string);
    assert.throws(() => needsRehash(string), expected);
    const error = await verifyPassword(string, password).catch((thrown) => thrown);
    assert.doesNotMatch(error.message, /hunter2|bbbb/);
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
  const strings = [
    ...absurd.map(([costs, message]) => [withCosts(costs), message]),
    [foreign.bcrypt.replace('04', '17'), /the cost is 17, and the limit is 16/],
    [foreign.bcrypt_sha256.replace('$04', '$31'), /limit is 16/],
    [foreign.pbkdf2_sha1.replace('$100$', '$10000001$'), /limit is 10000000/],
    [foreign.argon2.replace('m=64', 'm=1048577'), /"maxMemory"/],
    [withScryptCosts(2 ** 20, 8, 1), /"maxMemory"/],
    [withScryptCosts(2, 1, 256), /limit is 255/],
    [withScryptCosts(2 ** 16, 8, 65), /limit is 33554432/],
  ];
  for (const [string, message] of strings) {
    const outcome = Promise.race([verifyPassword(string, password), 'still working']);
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
  const highest = [
    foreign.bcrypt.replace('04', '16'),
    foreign.pbkdf2_sha256.replace('$100$', '$10000000$'),
    withScryptCosts(2 ** 16, 8, 64),
  ];
  for (const it of highest) await assert.rejects(verifyPassword(it, '', { signal }), /accepted/);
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
    () => verifyPassword(stored, password, { pepper: 'pepper' }),
    () => verifyPassword(stored, password, 'pepper'),
    () => verifyPassword(stored, password, null, { secret: 'pepper' }),
    () => verifyPassword(foreign.bcrypt, password, { secret: 17 }),
    () => verifyPassword(foreign.bcrypt, undefined),
    () => verifyPassword(foreign.bcrypt, password, { signal: 1 }),
    () => hashPassword(password, null, { secret: 'pepper' }),
    ...['', new Uint8Array(0), new Uint8Array(32), 17].map(
      (secret) => () => hashPassword(password, { secret }),
    ),
    async () => needsRehash(stored, { secret: 'pepper' }),
    async () => needsRehash(stored, null, CHEAP),
    async () => needsRehash(stored, { timeCost: 3 }),
  ];
  for (const call of calls) await assert.rejects(call, { code: 'ERR_INVALID_ARGUMENT' });
});
