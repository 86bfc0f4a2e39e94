// What a keyring does with mistakes. No engine takes part in these.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { keyring } from 'fleetcipher/keyring';
import { fixture, thrownBy } from '../../support/application.js';
import {
  assertBytes,
  concat,
  detachedBytes,
  hex,
  seeded,
  text,
  toHex,
} from '../../support/bytes.js';

const key = Buffer.concat([hex('fbffbf'), seeded('keys').bytes(29)]);
const [keyHex, keyBase64] = [toHex(key), key.toString('base64')];
const ring = keyring({ 5: key });
const token = ring.sealText('a note!!');
const INVALID = 'ERR_INVALID_ARGUMENT';
const METHODS = Object.keys(ring).filter((name) => name !== 'current' && name !== 'destroy');
const SESSION = { purpose: 'session', expiresIn: 60 };

test('it loads by require, and with .js', async () => {
  const require = createRequire(import.meta.url);
  for (const module of [require('fleetcipher/keyring'), await import('fleetcipher/keyring.js')]) {
    assert.equal(module.keyring({ 5: key }).openText(token), 'a note!!');
  }
});

test('a key is the same in each form that an environment or a file gives it', () => {
  const forms = [
    runInNewContext('Uint8Array').from(key),
    keyHex,
    keyHex.toUpperCase(),
    `0x${keyHex}`,
    keyHex.match(/../g).join(':'),
    `\ufeff${keyHex}\r\n`,
    keyBase64,
    ` ${keyBase64}\n`,
    key.toString('base64url'),
  ];
  for (const form of forms) assert.equal(keyring({ 5: form }).openText(token), 'a note!!');
});

test('a missing or malformed key is named by its id, and never shown', () => {
  const faults = [
    [undefined, /missing.*environment variable/],
    [' \n', /missing.*environment variable/],
    [null, /got Null/],
    [12345678, /got number/],
    [key.subarray(1), /got 31 bytes$/],
    [text(keyHex), /got 64 bytes.*as a string/],
    [`"${keyHex}"`, /quotation marks/],
    [`KEY=${keyHex}`, /the prefix "KEY="/],
    [`${keyBase64}\\n`, /backslash/],
    [keyHex.slice(1), /got 63 hex digits/],
    [keyHex.slice(32), /got 32 hex digits/],
    [`${keyHex.slice(1)}g`, /got 64 characters/],
    [keyBase64.slice(4), /got 40 characters/],
    ['correct horse battery staple', /passphrase is not a key/],
    [keyHex.repeat(1000), /got 64000 characters/],
  ];
  for (const [value, cause] of faults) {
    const error = thrownBy(() => keyring({ 1: key, 42: value }, { current: 1 }));
    assert.equal(error.code, INVALID);
    assert.match(error.message, /^"keys\[42\]"/);
    assert.match(error.message, cause);
    const shown = inspect(error);
    for (const piece of [keyHex.slice(34, 40), keyBase64.slice(8, 14), 'horse', '12345678']) {
      assert.ok(!shown.includes(piece), error.message);
    }
  }
});

test('ids and options are checked', () => {
  const two = { 1: key, 2: key };
  const faults = [
    [[key], /object such as/],
    [[[key]], /object such as/],
    [[new Map([[1, key]])], /object such as/],
    [[keyHex], /object such as/],
    [[{}], /at least one key/],
    ...['-1', '01', '1.5', '4294967296', 'v1', keyHex].map((id) => [[{ [id]: key }], /integers/]),
    [[two], /"current".*\(1 or 2\), got undefined/],
    [[two, { current: '2' }], /"current" expected a number/],
    [[two, { current: 3 }], /"current".*got 3/],
    [[two, { current: Number.NaN }], /"current".*got NaN/],
    [[two, { current: 2, unprefixed: 1 }], /"unprefixed" expected an array/],
    [[two, { current: 2, unprefixed: [1, 3] }], /"unprefixed\[1\]".*got 3/],
    [[two, { primary: 2 }], /options\.primary/],
  ];
  for (const [args, message] of faults) {
    assert.throws(() => keyring(...args), { code: INVALID, message });
    assert.ok(!thrownBy(() => keyring(...args)).message.includes(keyHex));
  }
  assert.equal(keyring({ 0: key, 1: key }, { current: 0 }).keyId(ring.sealText('')), 5);
  assert.equal(ring.keyId(keyring({ 0: key, 1: key }, { current: 0 }).sealText('')), 0);
});

test('arguments of the wrong type are refused', () => {
  const calls = [
    () => ring.seal('text'),
    () => ring.seal(key, 17),
    () => ring.open(token),
    () => ring.sealText(key),
    () => ring.openText(undefined),
    () => ring.keyId(null),
    () => ring.reseal(17),
  ];
  for (const call of calls) assert.throws(call, { name: 'TypeError', code: INVALID });
  for (const name of ['seal', 'open', 'keyId', 'reseal']) {
    assert.throws(() => ring[name](detachedBytes(50)), { code: 'ERR_BUFFER_DETACHED' });
  }
});

test('text is never changed on the way in or out', () => {
  const lone = { code: INVALID, message: /lone surrogate/ };
  assert.throws(() => ring.sealText('🔑'.slice(0, 1)), lone);
  assert.throws(() => ring.sealText('note', '🔑'.slice(1)), lone);
  const binary = Buffer.from(ring.seal(hex('c328'))).toString('base64url');
  assert.throws(() => ring.openText(binary), { code: 'ERR_FORMAT', message: /no UTF-8/ });
});

test('a token has one spelling, and an error says how another differs', () => {
  const sameBytes = String.fromCharCode(token.charCodeAt(token.length - 1) + 1);
  const spellings = [
    [`${token}\n`, /spaces or line breaks/],
    [`${token}=`, /base64ToBytes/],
    [`"${token}"`, /quotes/],
    [token.slice(0, -2), /cut short/],
    [token.slice(0, -1) + sameBytes, /cut short or changed/],
  ];
  for (const [spelling, message] of spellings) {
    assert.throws(() => ring.openText(spelling), { code: 'ERR_FORMAT', message });
    assert.throws(() => ring.reseal(spelling), { code: 'ERR_FORMAT', message });
    assert.equal(ring.keyId(spelling), undefined);
  }
});

test('what has no prefix has no id, and its error points to "unprefixed"', () => {
  for (const sealed of [hex(''), hex('0100000005'), new Uint8Array(60)]) {
    assert.equal(ring.keyId(sealed), undefined);
    assert.throws(() => ring.open(sealed), { code: 'ERR_AUTHENTICATION', message: /"unprefixed"/ });
  }
});

test('a token holds 64 MiB, and more is refused both ways', () => {
  const most = 'a'.repeat(2 ** 26);
  const longest = ring.sealText(most);
  assert.ok(ring.openText(longest) === most);
  const over = { code: 'ERR_LIMIT' };
  assert.throws(() => ring.sealText(`${most}a`), over);
  assert.throws(() => ring.sealText('€'.repeat(Math.ceil(2 ** 26 / 3))), over);
  for (const name of ['openText', 'keyId', 'reseal']) {
    assert.throws(() => ring[name](`${longest}A`), over);
  }
});

test('a ring copies its keys, shows none, and ends at destroy', () => {
  const mine = new Uint8Array(key);
  const copying = keyring({ 5: mine });
  assert.doesNotMatch(inspect(copying, { showHidden: true, depth: 9 }), /Uint8Array|Map/);
  mine.fill(7);
  const { openText, destroy } = copying;
  assert.equal(openText(token), 'a note!!');
  destroy();
  destroy();
  assert.deepEqual([...new Set(mine)], [7]);
  for (const name of METHODS) {
    assert.throws(() => copying[name](token), { code: 'ERR_DESTROYED' });
  }
});

test('a destroy from inside a call does not make it seal under a wiped key', () => {
  const doomed = keyring({ 5: key });
  const data = Object.defineProperty(hex('0102'), 'length', { get: () => doomed.destroy() ?? 2 });
  assertBytes(ring.open(doomed.seal(data)), hex('0102'));
});

test('an argument too many is refused, since it would protect nothing', () => {
  const surplus = { code: INVALID, message: /too many arguments/ };
  assert.equal(METHODS.length, 11);
  for (const name of METHODS) {
    for (const row of ['17', 17, key]) {
      assert.throws(() => ring[name](token, 'users.email', row), surplus, name);
    }
  }
  assert.throws(() => ring.derive('tenant', 17), surplus);
  assert.throws(() => ring.keyId(token, 'users.email'), surplus);
  assert.throws(() => keyring({ 1: key }, null, { current: 1 }), surplus);
  assert.deepEqual([token, token].map(ring.keyId), [5, 5]);
  assert.equal(ring.openText(token, undefined, undefined), 'a note!!');
});

test('a key of zeros or of words opens what is stored, and encrypts nothing', () => {
  const unfit = [
    [new Uint8Array(32), /only zeros/],
    ['0'.repeat(64), /only zeros/],
    ['A'.repeat(43), /only zeros/],
    ['this-is-my-very-long-secret-for-the-cookies', /reads as words/],
    ['ThisIsMyVeryLongSecretForAllTheSiteCookies0=', /reads as words/],
    ['this is my very long secret for all of our web cookies', /reads as words/],
    [`${keyBase64.slice(0, 20)}\n${keyBase64.slice(20)}`, /more than one key or word/],
    [`${keyHex.slice(0, 42)}0`, /43 hex digits/],
  ];
  for (const [given, message] of unfit) {
    const bytes = given.length === 64 ? hex(given) : Buffer.from(given, 'base64');
    const nonce = new Uint8Array(24);
    const stored = concat(hex('0100000001'), nonce, xchacha20poly1305(bytes, nonce).encrypt(key));

    const old = keyring({ 1: given });
    assertBytes(old.open(stored), key);
    const writes = [
      () => old.seal(key),
      () => old.sealText('note'),
      () => old.reseal(stored),
      () => old.index('ada', 'users.name'),
      () => old.sealToken(17, SESSION),
      () => old.derive('a').derive('b').sealText('note'),
    ];
    for (const write of writes) assert.throws(write, { code: INVALID, message });
    assert.match(thrownBy(writes[0]).message, /^"keys\[1\]" cannot encrypt/);

    const rotating = keyring({ 1: given, 5: key }, { current: 5 });
    assertBytes(ring.open(rotating.reseal(stored)), key);
  }
});

test('random keys in base64 are not taken for words', () => {
  const random = seeded('not words');
  for (let i = 0; i < 3000; i++) {
    const given = Buffer.from(random.bytes(32)).toString(i % 2 ? 'base64' : 'base64url');
    assert.equal(keyring({ 1: given }).seal(key).length, 77);
  }
});

test('a ring of 200,000 keys is destroyed, and its errors stay short', () => {
  const keys = { ...Array(200_000).fill(key) };
  assert.throws(() => keyring(keys), { message: /^.{0,60}one of the 200000 keys, got undefined$/ });
  const large = keyring(keys, { current: 5 });
  assert.equal(large.openText(token), 'a note!!');
  large.destroy();
  assert.throws(() => large.openText(token), { code: 'ERR_DESTROYED' });
});

test('the error for a message from Tink with another key type allows for that', () => {
  const { input, parameters } = fixture('tink-aes-gcm');
  const tink = keyring({ [parameters.keyId]: parameters.keyHex });
  for (const sealed of [hex(input.sealedHex), hex(input.sealedHex).subarray(0, 40)]) {
    assert.throws(() => tink.open(sealed, parameters.context), {
      code: 'ERR_AUTHENTICATION',
      message: /Of Tink's key types, only XChaCha20-Poly1305/,
    });
  }
});

test('current is the id that seals, and cannot be set', () => {
  assert.equal(keyring({ 1: key, 2: key }, { current: 2 }).derive('a').current, 2);
  assert.throws(() => Reflect.set(ring, 'current', 1), { code: INVALID });
  assert.equal(ring.current, 5);
});

test('a context, label or purpose that is missing or empty is refused', () => {
  for (const label of [undefined, null, '', hex(''), 17, '\ud83d']) {
    const calls = [
      [() => ring.index('ada', label), /^"context"/],
      [() => ring.indexes('ada', label), /^"context"/],
      [() => ring.derive(label), /^"label"/],
      [() => ring.sealToken(1, { purpose: label, expiresIn: 1 }), /^"purpose"/],
      [() => ring.openToken(token, { purpose: label }), /^"purpose"/],
    ];
    for (const [call, message] of calls) assert.throws(call, { code: INVALID, message });
  }
  for (const value of [undefined, null, 17, '\ud83d']) {
    assert.throws(() => ring.index(value, 'users.name'), { code: INVALID, message: /^"value"/ });
  }
});

test('a token needs seconds from now, and takes no other option', () => {
  const times = [undefined, '1h', new Date(), 0, -1, Number.NaN, Date.now() / 1000, Date.now()];
  for (const expiresIn of times) {
    assert.throws(() => ring.sealToken(1, { ...SESSION, expiresIn }), {
      code: INVALID,
      message: /^"expiresIn"/,
    });
  }
  assert.throws(() => ring.sealToken(1), { code: INVALID });
  assert.throws(() => ring.sealToken(1, { ...SESSION, maxAge: 1 }), /use "expiresIn"/);
  assert.throws(() => ring.openToken(token, SESSION), /options\.expiresIn/);
});

test('a value that JSON would change is refused', () => {
  const changed = [
    ...[Number.NaN, 1 / 0, 1n, Symbol('a'), () => 1, [undefined], Array(1), { toJSON: () => 1 }],
    ...[new Date(), new Map([[1, 2]]), new Set([1]), key, Promise.resolve(1), new URL('a:b')],
  ];
  for (const value of [undefined, ...changed, ...changed.map((deep) => ({ a: [deep] }))]) {
    assert.throws(() => ring.sealToken(value, SESSION), { code: INVALID, message: /^"value"/ });
  }
  const kept = [{ a: 1, b: undefined }, { __proto__: null, a: 1 }, runInNewContext('({ a: 1 })')];
  for (const value of kept) {
    assert.deepEqual(ring.openToken(ring.sealToken(value, SESSION), { purpose: 'session' }), {
      a: 1,
    });
  }
});

test('a token holds 1 MiB of JSON in 100 levels, and more is refused both ways', () => {
  const most = 'a'.repeat(2 ** 20 - 2);
  const nested = (depth, width) => (depth ? Array(width).fill(nested(depth - 1, width)) : 0);
  for (const value of [most, nested(100, 1)]) {
    assert.deepEqual(ring.openToken(ring.sealToken(value, SESSION), { purpose: 'session' }), value);
  }
  const cycle = {};
  cycle.self = cycle;
  for (const value of [`${most}a`, `${most.slice(1)}é`, nested(101, 1), nested(90, 2), cycle]) {
    assert.throws(() => ring.sealToken(value, SESSION), { code: 'ERR_LIMIT' });
  }
  assert.throws(() => ring.openToken(`${ring.sealToken(most, SESSION)}A`, { purpose: 'session' }), {
    code: 'ERR_LIMIT',
  });
});
