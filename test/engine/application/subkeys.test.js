// Indexes, derived rings and tokens, rebuilt from the manual's text with node:crypto.

import assert from 'node:assert/strict';
import { createCipheriv, createHmac } from 'node:crypto';
import { test } from 'node:test';
import { keyring } from 'fleetcipher/keyring';
import { fixture, subkey } from '../../support/application.js';
import { assertBytes, concat, hex, seeded, text } from '../../support/bytes.js';

const random = seeded('subkeys');
const keys = { 1: random.bytes(32), 2: random.bytes(32), 7: random.bytes(32) };
const ring = keyring(keys, { current: 2, unprefixed: [1, 2] });
const SESSION = { purpose: 'session' };
const FORGED = { code: 'ERR_AUTHENTICATION' };

const uint64 = (value) => hex(value.toString(16).padStart(16, '0'));

function indexUnder(key, value, context) {
  const message = concat(
    uint64(Buffer.byteLength(context)),
    Buffer.from(context),
    Buffer.from(value),
  );
  return createHmac('sha256', subkey(key, 'index')).update(message).digest('base64url');
}

/** HChaCha20 is a ChaCha20 block less its input, of which it keeps the first and last rows. */
function hchacha(key, input) {
  const block = createCipheriv('chacha20', key, input).update(Buffer.alloc(64));
  const added = Buffer.concat([text('expand 32-byte k'), input]);
  const result = Buffer.concat([block.subarray(0, 16), block.subarray(48)]);
  for (let at = 0; at < 32; at += 4) {
    result.writeUInt32LE((result.readUInt32LE(at) - added.readUInt32LE(at)) >>> 0, at);
  }
  return result;
}

function tokenUnder(id, nonce, purpose, content) {
  const key = hchacha(subkey(keys[id], 'token'), nonce.subarray(0, 16));
  const cipher = createCipheriv(
    'chacha20-poly1305',
    key,
    concat(hex('00000000'), nonce.subarray(16)),
    {
      authTagLength: 16,
    },
  );
  cipher.setAAD(text(purpose));
  const sealed = [cipher.update(content), cipher.final(), cipher.getAuthTag()];
  return Buffer.concat([Uint8Array.of(1, 0, 0, 0, id), nonce, ...sealed]).toString('base64url');
}

function atTime(t, now) {
  t.mock.reset();
  t.mock.method(Date, 'now', () => now);
}

test('keyring: indexes are as specified, the current key first', () => {
  for (const value of ['', 'ada@example.com', 'Grüße 🔑', random.bytes(70_000)]) {
    for (const context of ['users.email', 'größe', random.bytes(300)]) {
      const expected = [2, 1, 7].map((id) => indexUnder(keys[id], value, context));
      assert.deepEqual(ring.indexes(value, context), expected);
      assert.equal(ring.index(Buffer.from(value), Buffer.from(context)), expected[0]);
    }
  }
  assert.notEqual(ring.index('bc', 'a'), ring.index('c', 'ab'));
});

test('keyring: a derived ring is as specified, and outlives its parent', () => {
  for (const label of ['tenant:17', 'größe', random.bytes(200)]) {
    const parent = keyring(keys, { current: 2 });
    const derived = parent.derive(label);
    parent.destroy();
    assert.equal(derived.keyId(derived.sealText('')), 2);
    for (const id of [1, 2, 7]) {
      const rebuilt = keyring({ [id]: subkey(keys[id], 'derive', label) });
      assert.equal(derived.openText(rebuilt.sealText('note', 'row'), 'row'), 'note');
    }
  }
});

test('keyring: a token is as specified', (t) => {
  atTime(t, 1_800_000_000_000);
  const value = { user: 17, name: 'Zoë 🔑', roles: [null, true, 1.5, '\ud83d'] };
  const content = concat(uint64(1_800_000_060_500), text(JSON.stringify(value)));
  const token = ring.sealToken(value, { purpose: 'größe', expiresIn: 60.5 });
  const nonce = Buffer.from(token, 'base64url').subarray(5, 29);
  assert.equal(token, tokenUnder(2, nonce, 'größe', content));
  assert.deepEqual(ring.openToken(tokenUnder(7, nonce, 'session', content), SESSION), value);
  for (const other of [hex('ffff'), concat(content, text('}')), concat(content, hex('ff'))]) {
    assert.throws(() => ring.openToken(tokenUnder(1, nonce, 'session', other), SESSION), {
      code: 'ERR_FORMAT',
    });
  }
});

test('keyring: a token expires at its time, which only an authentic one shows', (t) => {
  atTime(t, 5000);
  const token = ring.sealToken(null, { ...SESSION, expiresIn: 2 });
  atTime(t, 6999);
  assert.equal(ring.openToken(token, SESSION), null);
  atTime(t, 7000);
  assert.throws(() => ring.openToken(token, SESSION), { code: 'ERR_EXPIRED' });
  assert.throws(() => ring.openToken(token, { purpose: 'reset' }), FORGED);
  assert.throws(() => keyring({ 2: keys[1] }).openToken(token, SESSION), FORGED);
});

test('keyring: no kind of message opens as another', () => {
  const rings = [ring, ...['a', 'a\0', 'ab', 'token', 'index'].map((label) => ring.derive(label))];
  rings.push(ring.derive('a').derive('b'));
  const kinds = rings.flatMap((one) => [
    [one.sealText('zzzzzzzz1', 'session'), (token) => one.openText(token, 'session')],
    [one.sealToken(1, { ...SESSION, expiresIn: 600 }), (token) => one.openToken(token, SESSION)],
  ]);
  for (const [token, itsOwn] of kinds) {
    for (const [, open] of kinds) if (open !== itsOwn) assert.throws(() => open(token), FORGED);
  }
  assert.equal(new Set(rings.map((one) => one.index('ada', 'name'))).size, rings.length);
});

test('keyring: the index, derived message and token that were stored still hold', (t) => {
  const stored = fixture('stored-subkeys');
  const old = keyring({ [stored.keyId]: stored.keyHex });
  assert.equal(old.index(stored.text, stored.context), stored.index);
  assertBytes(
    old.derive(stored.label).open(hex(stored.derivedHex), stored.context),
    text(stored.text),
  );
  atTime(t, stored.expiry - 1);
  assert.deepEqual(old.openToken(stored.token, SESSION), stored.value);
  atTime(t, stored.expiry);
  assert.throws(() => old.openToken(stored.token, SESSION), { code: 'ERR_EXPIRED' });
});
