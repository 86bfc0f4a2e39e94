import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chacha20poly1305orig } from 'fleetcipher/chacha';
import { createPull, createPush } from 'fleetcipher/secretstream';
import { assertBytes, concat, hex, seeded, text, withBitFlipped } from '../../support/bytes.js';
import { foreignCase } from '../../support/foreign.js';
import { sodium } from '../arx/ciphers.js';

const TAGS = ['message', 'push', 'rekey', 'final'];
const FORGED = { code: 'ERR_AUTHENTICATION' };
const INVALID = { code: 'ERR_INVALID_ARGUMENT' };
const theirs = (name, ...args) => sodium[`crypto_secretstream_xchacha20poly1305_${name}`](...args);
const key = seeded('secretstream').bytes(32);

test("a message from libsodium's original ChaCha20-Poly1305 opens", () => {
  const { input, parameters, right } = foreignCase('chacha-poly-8-byte-nonce');
  const cipher = chacha20poly1305orig(hex(parameters.keyHex), hex(parameters.nonceHex));
  assertBytes(cipher.decrypt(hex(input.sealedHex)), text(right.text));
});

test("a stream from libsodium's secretstream opens", () => {
  const { input, parameters, right } = foreignCase('secretstream');
  const stream = createPull(hex(parameters.keyHex), hex(input.headerHex));
  const opened = input.chunksHex.map((chunk) => stream.pull(hex(chunk)));
  assertBytes(concat(...opened.map(({ data }) => data)), text(right.text));
  assert.deepEqual(
    opened.map(({ tag }) => tag.toUpperCase()),
    parameters.tags,
  );
});

test('secretstream agrees with libsodium in both directions', () => {
  const random = seeded('chunks');
  const [ourPush, theirPush] = [createPush(key), theirs('init_push', key)];
  const ourPull = createPull(key, theirPush.header);
  const theirPull = theirs('init_pull', ourPush.header, key);
  const length = (i) => (i % 10 === 9 ? 3900 + random.below(i < 40 ? 70_000 : 300) : i);
  for (let i = 0; i < 200; i++) {
    const data = random.bytes(length(i));
    const aad = i % 3 ? random.bytes(length(random.below(40))) : null;
    const tag = random.below(4);
    // libsodium can write on after the tag `final`, and we only read that.
    const ourTag = i === 199 ? 3 : tag % 3;
    const chunk = ourPush.push(data, { tag: TAGS[ourTag], aad });
    assert.equal(chunk.buffer.byteLength, data.length + 17);
    assert.deepEqual(theirs('pull', theirPull, chunk, aad), { message: data, tag: ourTag });
    const theirChunk = theirs('push', theirPush.state, data, aad, tag);
    assert.deepEqual(ourPull.pull(theirChunk, { aad }), { data, tag: TAGS[tag] });
    if (i % 7) continue;
    for (const end of [ourPush, ourPull]) end.rekey();
    for (const state of [theirPush.state, theirPull]) theirs('rekey', state);
  }
});

test('a chunk that is not the next one is refused, and the right one still opens', () => {
  const push = createPush(key);
  const [first, second] = [push.push(text('one')), push.push(text('two'))];
  const pull = createPull(key, push.header);
  for (let bit = 0; bit < 8 * first.length; bit++) {
    assert.throws(() => pull.pull(withBitFlipped(first, bit)), FORGED);
  }
  for (let end = 0; end < first.length; end++) {
    assert.throws(() => pull.pull(first.subarray(0, end)), FORGED);
  }
  assert.throws(() => pull.pull(second), FORGED);
  assert.throws(() => pull.pull(first, { aad: text('x') }), FORGED);
  assert.deepEqual(pull.pull(Buffer.from(first)), { data: text('one'), tag: 'message' });
  assert.throws(() => pull.pull(first), FORGED);
  assertBytes(pull.pull(second).data, text('two'));
});

test("a tag that is not one of libsodium's four is a format error", () => {
  const { state, header } = theirs('init_push', key);
  const chunk = theirs('push', state, key, null, 8);
  assert.throws(() => createPull(key, header).pull(chunk), { code: 'ERR_FORMAT' });
});

test('a stream that lacks its end is refused, and none is written past its end', () => {
  const push = createPush(key);
  const chunks = [push.push(text('one')), push.push(text('two'), { tag: 'final' })];
  assert.throws(() => push.push(text('three')), { code: 'ERR_DESTROYED' });
  for (const count of [0, 1, 2]) {
    const pull = createPull(key, push.header);
    for (const chunk of chunks.slice(0, count)) pull.pull(chunk);
    if (count < 2) assert.throws(() => pull.final(), { code: 'ERR_TRUNCATED' });
    else pull.final();
    assert.throws(() => pull.pull(chunks[0]), { code: 'ERR_DESTROYED' });
  }
});

test('a key of zeros only reads', () => {
  const zeros = new Uint8Array(32);
  assert.throws(() => createPush(zeros), INVALID);
  const { state, header } = theirs('init_push', zeros);
  assertBytes(createPull(zeros, header).pull(theirs('push', state, key, null, 0)).data, key);
});

test('secretstream checks its arguments, and stops after destroy', () => {
  const push = createPush(key);
  assert.notDeepEqual(push.header, createPush(key).header);
  assert.throws(() => createPush(key.subarray(1)), INVALID);
  assert.throws(() => createPull(key, key), INVALID);
  for (const options of [{ tag: 3 }, { tag: 'FINAL' }, { ad: key }, { aad: 'text' }, key]) {
    assert.throws(() => push.push(key, options), INVALID);
  }
  assert.throws(() => push.push('text'), INVALID);
  const pull = createPull(key, push.header);
  const SURPLUS = [
    () => createPush(key, push.header),
    () => createPull(key, push.header, { aad: key }),
    () => push.push(key, null, 3),
    () => pull.pull(key, null, key),
    () => push.rekey(key),
    () => pull.final(key),
  ];
  for (const call of SURPLUS) assert.throws(call, INVALID);
  assertBytes(pull.pull(push.push(key)).data, key);
  for (const end of [push, pull]) end.destroy();
  for (const call of [() => push.push(key), () => pull.pull(key), push.rekey, pull.rekey]) {
    assert.throws(call, { code: 'ERR_DESTROYED' });
  }
});
