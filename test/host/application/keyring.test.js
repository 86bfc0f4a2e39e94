// What a keyring does with mistakes. No engine takes part in these.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { keyring } from 'fleetcipher/keyring';
import { thrownBy } from '../../support/application.js';
import { assertBytes, detachedBytes, hex, seeded, text, toHex } from '../../support/bytes.js';

const key = Buffer.concat([hex('fbffbf'), seeded('keys').bytes(29)]);
const [keyHex, keyBase64] = [toHex(key), key.toString('base64')];
const ring = keyring({ 5: key });
const token = ring.sealText('a note!!');
const INVALID = 'ERR_INVALID_ARGUMENT';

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
    [`0x${keyHex}`, /"0x"/],
    [`${keyBase64}\\n`, /backslash/],
    [keyHex.slice(1), /got 63 characters/],
    [keyHex.slice(32), /got 32 characters/],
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
  for (const name of ['seal', 'open', 'sealText', 'openText', 'keyId', 'reseal']) {
    assert.throws(() => copying[name](token), { code: 'ERR_DESTROYED' });
  }
});

test('a destroy from inside a call does not make it seal under a wiped key', () => {
  const doomed = keyring({ 5: key });
  const data = Object.defineProperty(hex('0102'), 'length', { get: () => doomed.destroy() ?? 2 });
  assertBytes(ring.open(doomed.seal(data)), hex('0102'));
});
