import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, openMany, seal, sealMany } from 'fleetcipher';
import {
  assertBytes,
  atOffset,
  concat,
  detachedBytes,
  filled,
  hex,
  range,
  seeded,
  text,
  toHex,
  withBitFlipped,
} from '../../support/bytes.js';
import { testVectors } from '../../support/vectors.js';
import { SEALERS } from '../arx/ciphers.js';

const random = seeded('many');
const key = random.bytes(32);
const pool = random.bytes(80_000);
const piece = (length, i) => pool.subarray(i % 1000, (i % 1000) + length);

const bySodium = (nonce, data, aad) =>
  concat(nonce, SEALERS.xchacha20poly1305.libsodium(key, nonce, data, aad ?? null));

/** Seals as libsodium does under the same nonces, and opens that again. */
function compare(messages, aad) {
  const sealed = sealMany(key, messages, aad);
  const opened = openMany(key, sealed, aad);
  assert.deepEqual([sealed.length, opened.length], [messages.length, messages.length]);
  messages.forEach((message, i) => {
    const own = Array.isArray(aad) ? aad[i] : aad;
    assertBytes(sealed[i], bySodium(sealed[i].slice(0, 24), message, own), `message ${i}`);
    assertBytes(opened[i], message, `message ${i}, opened`);
  });
  return { sealed, opened };
}

/** In every lane. */
function assertOpensTo(plaintext, itsKey, sealed, aad) {
  const opened = openMany(itsKey, Array(19).fill(sealed), aad);
  for (const each of opened) assertBytes(each, plaintext);
}

test('openMany: draft-irtf-cfrg-xchacha, A.3.1', () => {
  const counting = (start, length) => Uint8Array.from(range(start, start + length));
  const [itsKey, nonce] = [counting(0x80, 32), counting(0x40, 24)];
  const aad = hex('50515253c0c1c2c3c4c5c6c7');
  const plaintext = text(
    "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it.",
  );
  const rest = SEALERS.xchacha20poly1305.libsodium(itsKey, nonce, plaintext, aad);
  assert.equal(toHex(rest.subarray(-16)), 'c0875924c1c7987947deafd8780acf49');
  assertOpensTo(plaintext, itsKey, concat(nonce, rest), aad);
});

testVectors('xchacha20-poly1305', (it) =>
  assertOpensTo(
    hex(it.plaintext),
    hex(it.key),
    hex(it.nonce + it.ciphertext + it.tag),
    hex(it.aad),
  ),
);

test('sealMany agrees with libsodium for every count to 35', () => {
  for (const count of range(0, 36))
    compare(range(0, count).map((i) => piece((i * count) % 140, i)));
});

test('sealMany agrees with libsodium for every length, in and out of lanes', () => {
  const lengths = range(0, 1100).map((i) => (i * 37) % 1100);
  const messages = lengths.map(piece);
  compare(messages, piece(13, 5));
  compare(
    messages,
    lengths.map((_, i) => (i % 5 ? piece(lengths[(i * 7) % 1100], i) : null)),
  );
});

test('sealMany takes long messages and long AAD among short ones', () => {
  const messages = [5, 70_000, 0, 64, 2500, 1025, 1024, 9, 66_496, 1, 2, 3, 4].map(piece);
  compare(messages);
  compare(messages.slice(2, 9), piece(70_000, 1));
  const [a, b] = [piece(20, 1), piece(1024, 2)];
  compare(messages, [a, a, a, b, undefined, b, b, piece(3000, 3), a, a, b, a, a]);
});

test('sealMany gives each of many messages its own nonce', () => {
  const { sealed } = compare(Array(4200).fill(piece(3, 0)));
  assert.equal(new Set(sealed.map((it) => toHex(it.subarray(0, 24)))).size, 4200);
});

test('sealMany and openMany are interchangeable with seal and open, for any Uint8Array', () => {
  const messages = range(0, 9).map((i) => piece(10 * i, i));
  const aad = Buffer.from('context');
  const given = messages.map((it, i) => (i % 2 ? Buffer.from(it) : atOffset(it, i)));
  assert.deepEqual(
    sealMany(Buffer.from(key), Object.freeze(given), aad).map((it) => open(key, it, aad)),
    messages,
  );
  const sealed = messages.map((it) => Buffer.from(seal(key, it, aad)));
  assert.deepEqual(openMany(key, sealed, aad), messages);
});

test('every result owns its buffer, so a clone of one holds nothing of the others', () => {
  for (const results of Object.values(compare(range(0, 700).map((i) => piece(i % 90, i))))) {
    for (const result of results) {
      assert.equal(structuredClone(result).buffer.byteLength, result.length);
    }
    assert.equal(new Set(results.map(({ buffer }) => buffer)).size, results.length);
  }
});

test('openMany names the first bad message', () => {
  const refused = (sealed, index, aad) =>
    assert.throws(() => openMany(key, sealed, aad), { code: 'ERR_AUTHENTICATION', index });
  const few = sealMany(key, range(0, 19).map(piece));
  for (const i of range(0, 19)) {
    for (const bit of [0, 191, 192, 8 * few[i].length - 1]) {
      refused(few.with(i, withBitFlipped(few[i], bit)), i);
    }
    refused(few.with(i, few[i].subarray(0, 39 - 2 * i)), i);
    refused(few, i, Array(19).fill(null).with(i, filled(1, 0)));
  }
  refused(few, 0, filled(1, 0));
  assert.throws(() => openMany(filled(32, 1), few), { code: 'ERR_AUTHENTICATION', index: 0 });

  // Over several crossings, with messages in between that get no lane.
  const many = sealMany(
    key,
    range(0, 120).map((i) => piece(i % 10 ? 900 : 1500, i)),
  );
  for (const bad of [[119], [70, 71], [69, 70], [30, 111], [3, 0]]) {
    refused(
      many.map((it, i) => (bad.includes(i) ? withBitFlipped(it, 300) : it)),
      Math.min(...bad),
    );
  }
});

test('sealMany and openMany refuse wrong arguments, and say which', () => {
  const list = sealMany(key, range(0, 6).map(piece));
  const wrong = (name, message, index) => ({
    name,
    code: 'ERR_INVALID_ARGUMENT',
    message,
    ...(index && { index }),
  });
  for (const [call, name] of [
    [sealMany, 'messages'],
    [openMany, 'sealed'],
  ]) {
    for (const notList of [list[0], undefined, 'text', new Set(list)]) {
      assert.throws(
        () => call(key, notList),
        wrong('TypeError', RegExp(`"${name}" expected array`)),
      );
    }
    const element = wrong('TypeError', RegExp(`"${name}\\[4\\]" expected Uint8Array`), 4);
    assert.throws(() => call(key, list.with(4, 'text')), element);
    assert.throws(() => call(key, Object.assign(list.slice(0, 4), { 5: list[5] })), element);
    assert.throws(() => call(key, list.with(2, detachedBytes(50))), {
      code: 'ERR_BUFFER_DETACHED',
      index: 2,
    });
    assert.throws(() => call(key, list, 'text'), wrong('TypeError', /"aad" expected Uint8Array/));
    assert.throws(() => call(key, list, list.with(1, 7)), wrong('TypeError', /"aad\[1\]"/, 1));
    assert.throws(() => call(key, list, list.slice(1)), wrong('RangeError', /each of 6 .* got 5/));
    assert.throws(() => call(key.subarray(1), []), wrong('RangeError', /"key"/));
  }
});

test('seal and open agree with libsodium on both sides of each limit of one crossing', () => {
  for (const total of [...range(0, 70), 2047, 2048, 2049, 66_495, 66_496, 66_497]) {
    for (const aadLength of [0, total >> 2, total]) {
      const [data, aad] = [piece(total - aadLength, total), piece(aadLength, 1)];
      const sealed = seal(key, data, aad);
      assertBytes(sealed, bySodium(sealed.slice(0, 24), data, aad));
      const opened = open(key, atOffset(sealed, 3), aad);
      assertBytes(opened, data);
      assert.deepEqual(
        [sealed.buffer.byteLength - 40, opened.buffer.byteLength],
        [data.length, data.length],
      );
    }
  }
});

test('reentry: a getter that seals or changes the list does not disturb the call', () => {
  const messages = range(0, 8).map((i) => piece(50, i));
  const list = messages.map((it) =>
    Object.defineProperty(it.slice(), 'length', {
      get() {
        sealMany(filled(32, 9), Array(8).fill(filled(70, 8)));
        seal(filled(32, 9), filled(70, 8));
        list.fill('text');
        return 50;
      },
    }),
  );
  const [first] = list;
  assert.deepEqual(openMany(key, sealMany(key, list, first), messages[0]), messages);
  assert.deepEqual(open(key, seal(key, first, first), first), messages[0]);
});
