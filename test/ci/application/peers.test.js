// Keyring messages and password strings, to and from other implementations.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { open, seal } from 'fleetcipher';
import { keyring } from 'fleetcipher/keyring';
import { hashPassword, needsRehash, verifyPassword } from 'fleetcipher/password';
import { PASSWORDS } from '../../support/application.js';
import { assertBytes, hex, seeded, text, toHex } from '../../support/bytes.js';

const tools = process.env.FLEETCIPHER_TOOLS ?? join(homedir(), '.cache', 'fleetcipher');
const script = fileURLToPath(new URL('peers.py', import.meta.url));

/** Each call is the name of a function in peers.py, and its arguments. */
function python(calls) {
  const options = { input: JSON.stringify(calls), maxBuffer: 2 ** 26 };
  return JSON.parse(execFileSync(join(tools, 'application/bin/python'), [script], options));
}

/** The value of a PHP expression, in which `$in` is `input`. */
function php(expression, input) {
  const code = `$in = json_decode(stream_get_contents(STDIN)); echo json_encode(${expression});`;
  return JSON.parse(execFileSync('php', ['-r', code], { input: JSON.stringify(input) }));
}

const random = seeded('peers');
const IDS = [1, 0x01020304, 0x7fffffff, 0x80000000, 0xffffffff];
const keys = Object.fromEntries(IDS.map((id) => [id, toHex(random.bytes(32))]));
const everyKey = { keys, current: 1, unprefixed: [] };

const messages = IDS.flatMap((current) =>
  [0, 1, 64, 70_000].flatMap((length) =>
    ['', 'user:17', 'Zeile 7 – größer'].map((context) => ({
      current,
      context,
      data: random.bytes(length),
    })),
  ),
);

test('Tink opens what a keyring seals', () => {
  const calls = messages.map(({ current, data, context }) => {
    const sealed = keyring(keys, { current }).seal(data, context);
    return ['decrypt', everyKey, toHex(sealed), context];
  });
  const ring = keyring(keys, { current: 1 });
  const token = Buffer.from(ring.sealText('Grüße', 'row'), 'base64url').toString('hex');
  const [right, wrong, ...opened] = python([
    ['decrypt', everyKey, token, 'row'],
    ['decrypt', everyKey, token, 'another row'],
    ...calls,
  ]);
  assert.deepEqual([right, wrong], [toHex(text('Grüße')), null]);
  for (const [i, { data }] of messages.entries()) assertBytes(hex(opened[i]), data);
});

test('a keyring opens what Tink seals', () => {
  const ring = keyring(keys, { current: 1 });
  const sealed = python(
    messages.map(({ current, data, context }) => [
      'encrypt',
      { ...everyKey, current },
      toHex(data),
      context,
    ]),
  ).map(hex);
  for (const [i, { current, data, context }] of messages.entries()) {
    assert.equal(ring.keyId(sealed[i]), current);
    assertBytes(ring.open(sealed[i], context), data);
  }
});

test("unprefixed keys are Tink's RAW keys", () => {
  const raw = { ...everyKey, unprefixed: [1] };
  const [sealed, opened] = python([
    ['encrypt', raw, 'cafe', 'row'],
    ['decrypt', raw, toHex(seal(hex(keys[1]), hex('cafe'), text('row'))), 'row'],
  ]);
  assert.equal(opened, 'cafe');
  assertBytes(open(hex(keys[1]), hex(sealed), text('row')), hex('cafe'));
  const ring = keyring(keys, { current: IDS[1], unprefixed: [1] });
  assertBytes(ring.open(hex(sealed), 'row'), hex('cafe'));
});

test("the key in Tink's own keyset is the last 32 bytes of its value, as the manual says", () => {
  const [[keyset, sealed]] = python([['new_keyset', 'a note']]);
  const [{ keyId, keyData }] = keyset.key;
  const ring = keyring({ [keyId]: Buffer.from(keyData.value, 'base64').subarray(-32) });
  assertBytes(ring.open(hex(sealed)), text('a note'));
});

const password = 'pässword 🔑';
const ours = [await hashPassword(password), await hashPassword(password, { m: 100, t: 2, p: 3 })];
const attempts = ours.flatMap((stored) => [password, 'password'].map((tried) => [stored, tried]));
const VERDICTS = [true, false, true, false];

async function assertVerify(strings) {
  for (const stored of strings) {
    assert.equal(await verifyPassword(stored, password), true, stored);
    assert.equal(await verifyPassword(stored, 'password'), false, stored);
  }
}

test('argon2-cffi agrees both ways, and has the same defaults', async () => {
  const small = { memory_cost: 512, time_cost: 2, parallelism: 2, hash_len: 16 };
  const theirs = python([
    ['hash_password', password, 'ID', {}],
    ...['ID', 'I', 'D'].map((variant) => ['hash_password', password, variant, small]),
  ]);
  await assertVerify(theirs);
  assert.equal(needsRehash(theirs[0]), false);
  const calls = attempts.map((attempt) => ['verify_password', ...attempt]);
  assert.deepEqual(python([['needs_rehash', ours[0]], ...calls]), [false, ...VERDICTS]);
});

test("PHP's password_hash agrees both ways", async () => {
  await assertVerify(
    php('[password_hash($in, PASSWORD_ARGON2ID), password_hash($in, PASSWORD_ARGON2I)]', password),
  );
  assert.deepEqual(
    php('array_map(fn($a) => password_verify($a[1], $a[0]), $in)', attempts),
    VERDICTS,
  );
});

test("PHP's bcrypt gives the same verdicts", async () => {
  await assertVerify([php('password_hash($in, PASSWORD_DEFAULT)', password)]);
  const hashes = `array_map(fn($p) => [
    password_hash($p, PASSWORD_BCRYPT, ['cost' => 4]), crypt($p, '$2a$04$' . str_repeat('u', 22))
  ], $in)`;
  const tries = php(hashes, PASSWORDS).flatMap((strings, i) =>
    strings.flatMap((stored) => [PASSWORDS[i], `${PASSWORDS[i]}!`].map((it) => [stored, it])),
  );
  assert.deepEqual(
    await Promise.all(tries.map(([stored, tried]) => verifyPassword(stored, tried))),
    php('array_map(fn($a) => password_verify($a[1], $a[0]), $in)', tries),
  );
});

const DJANGO = {
  PBKDF2: { iterations: 100 },
  PBKDF2SHA1: { iterations: 100 },
  Scrypt: { work_factor: 64, block_size: 3, parallelism: 2 },
  Argon2: { memory_cost: 64 },
  BCryptSHA256: { rounds: 4 },
};

test("Django's strings verify at its default costs, and need a new hash", async () => {
  const names = [...Object.keys(DJANGO), 'BCrypt'];
  const strings = python(names.map((name) => ['django_hash', password, name, {}]));
  await assertVerify(strings);
  for (const stored of strings) assert.equal(needsRehash(stored), true);
  await assert.rejects(verifyPassword(python([['django_unusable']])[0], ''), {
    code: 'ERR_FORMAT',
    message: /Django's mark for an account that has no password/,
  });
});

test("Django's hashers use all of any password", async () => {
  const calls = Object.entries(DJANGO).flatMap((hasher) =>
    [...PASSWORDS, 'a\0b'].map((it) => ['django_hash', it, ...hasher]),
  );
  for (const [i, stored] of python(calls).entries()) {
    assert.equal(await verifyPassword(stored, calls[i][1]), true, stored);
    assert.equal(await verifyPassword(stored, `${calls[i][1]}!`), false, stored);
  }
});

test("libsodium's crypto_pwhash_str, in C, agrees both ways", async () => {
  await assertVerify([php('sodium_crypto_pwhash_str($in, 2, 1 << 26)', password)]);
  const verify = 'array_map(fn($a) => sodium_crypto_pwhash_str_verify($a[0], $a[1]), $in)';
  assert.deepEqual(php(verify, attempts), VERDICTS);
});
