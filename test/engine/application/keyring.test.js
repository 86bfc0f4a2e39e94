import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, seal } from 'fleetcipher';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { keyring } from 'fleetcipher/keyring';
import { fixture, thrownBy } from '../../support/application.js';
import { assertBytes, concat, hex, seeded, text, withBitFlipped } from '../../support/bytes.js';

const random = seeded('keyring');
const [oldKey, newKey, data] = [random.bytes(32), random.bytes(32), random.bytes(20)];
const before = keyring({ 1: oldKey });
const during = keyring({ 1: oldKey, 2: newKey }, { current: 2 });
const after = keyring({ 2: newKey });

test('keyring: opens a message from Tink', () => {
  const { input, parameters, right } = fixture('tink-message');
  const ring = keyring({ [parameters.keyId]: parameters.keyHex });
  assertBytes(ring.open(hex(input.sealedHex), parameters.context), text(right.text));
  assert.equal(ring.keyId(hex(input.sealedHex)), parameters.keyId);
});

test('keyring: opens the message and the token that its first release stored', () => {
  const stored = fixture('stored');
  const ring = keyring({ [stored.keyId]: stored.keyHex });
  assertBytes(ring.open(hex(stored.messageHex), stored.context), text(stored.text));
  assert.equal(ring.openText(stored.token, stored.context), stored.text);
});

test('keyring: a message is the byte 1, the id, and what seal gives', () => {
  for (const id of [0, 7, 0x01020304, 0x80000000, 0xffffffff]) {
    const ring = keyring({ [id]: newKey });
    for (const content of [0, 1, 64, 1000].map(random.bytes)) {
      const sealed = ring.seal(content, 'row');
      assertBytes(sealed.subarray(0, 5), hex(`01${id.toString(16).padStart(8, '0')}`));
      assertBytes(open(newKey, sealed.subarray(5), text('row')), content);
      const opened = ring.open(Buffer.from(sealed), text('row'));
      assert.deepEqual(opened, content);
      assert.equal(ring.keyId(sealed), id);
      for (const result of [sealed, opened]) assert.equal(result.buffer.byteLength, result.length);
    }
  }
});

test('keyring: a context is the same as text and as its UTF-8', () => {
  const contexts = ['', '\0\x7f', '\x80', 'é', '\u0141', '🔑', 'a'.repeat(64), 'a'.repeat(65)];
  for (const context of contexts) {
    assertBytes(during.open(during.seal(data, context), text(context)), data);
  }
  assertBytes(during.open(during.seal(data, null), ''), data);
});

test('keyring: text comes back exactly, from a token that needs no escaping', () => {
  const edges = ['\x7f', '\x80', '\u0141', 'a'.repeat(64), 'a'.repeat(65)];
  for (const content of [
    ...edges,
    '',
    'a',
    'ab',
    '\ufeffmarked',
    '\0',
    '\ufffd',
    'Grüße 🔑'.repeat(300),
  ]) {
    const token = during.sealText(content, 'cookie');
    assert.match(token, /^[\w-]+$/);
    assert.equal(during.openText(token, 'cookie'), content);
    assertBytes(during.open(Buffer.from(token, 'base64url'), 'cookie'), text(content));
  }
});

test('keyring: reseal moves a message or a token to the current key', () => {
  const message = during.reseal(before.seal(data, 'row'), 'row');
  assertBytes(after.open(message, 'row'), data);
  const token = during.reseal(before.sealText('note', 'row'), 'row');
  assert.equal(after.openText(token, 'row'), 'note');
  assert.deepEqual([message, token].map(before.keyId), [2, 2]);

  const binary = Buffer.from(before.seal(hex('ff'))).toString('base64url');
  assertBytes(after.open(Buffer.from(during.reseal(binary), 'base64url')), hex('ff'));
  assert.throws(() => during.reseal(message, 'another row'), { code: 'ERR_AUTHENTICATION' });
});

test('keyring: a retired key and damaged data are different errors', () => {
  const sealed = before.seal(data, 'row');
  assert.throws(() => after.open(sealed, 'row'), { code: 'ERR_UNKNOWN_KEY', keyId: 1 });
  const refused = { code: 'ERR_AUTHENTICATION' };
  assert.throws(() => during.open(sealed, 'another row'), refused);
  assert.throws(() => keyring({ 1: newKey }).open(sealed, 'row'), refused);
  for (let at = 0; at < sealed.length; at++) {
    const { code } = thrownBy(() => during.open(withBitFlipped(sealed, 8 * at + 2), 'row'));
    assert.equal(code, at >= 1 && at < 5 ? 'ERR_UNKNOWN_KEY' : refused.code, `byte ${at}`);
    assert.throws(() => during.open(sealed.subarray(0, at), 'row'), refused);
  }
});

test('keyring: unprefixed keys open plain seal output, whatever its nonce looks like', () => {
  const keys = { 1: oldKey, 2: newKey, 3: random.bytes(32) };
  const adopting = keyring(keys, { current: 2, unprefixed: [3, 1] });
  for (const start of ['0000000000', '0100000001', '0100000002', '0100000009']) {
    const nonce = concat(hex(start), random.bytes(19));
    for (const content of [data, hex('')]) {
      const plain = concat(nonce, xchacha20poly1305(oldKey, nonce, text('row')).encrypt(content));
      assertBytes(adopting.open(plain, 'row'), content);
      assertBytes(after.open(adopting.reseal(plain, 'row'), 'row'), content);
      assert.throws(() => during.open(plain, 'row'), { code: /^ERR_(AUTHENTICATION|UNKNOWN_KEY)/ });
    }
  }
  assertBytes(adopting.open(before.seal(data)), data);
  assert.throws(() => adopting.open(seal(newKey, hex(''))), { code: 'ERR_AUTHENTICATION' });
  assert.throws(() => adopting.open(keyring({ 9: oldKey }).seal(data)), { keyId: 9 });
});
