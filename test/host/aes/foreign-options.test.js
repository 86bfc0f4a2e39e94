// Another library's name for an option of a mode changes no byte, and is warned of once.

import assert from 'node:assert/strict';
import { createCipheriv } from 'node:crypto';
import { test } from 'node:test';
import { cbc, cfb, ctr, ecb, xts } from 'fleetcipher/aes';
import { assertBytes, seeded } from '../../support/bytes.js';

const random = seeded('foreign options');
const [key, iv, data] = [32, 16, 32].map((length) => random.bytes(length));

const cipher = (mode, options) =>
  mode === 'ecb' ? ecb(key, options) : { cbc, cfb, ctr, xts }[mode](key, iv, options);

/** With PKCS#7 padding, for the modes that have any. */
function expected(mode) {
  const name = mode === 'xts' ? 'aes-128-xts' : `aes-256-${mode}`;
  const peer = createCipheriv(name, key, mode === 'ecb' ? null : iv);
  return Buffer.concat([peer.update(data), peer.final()]);
}

function warningsOf(t) {
  const { mock } = t.mock.method(console, 'warn', () => {});
  return () => mock.calls.map((call) => call.arguments[0]);
}

for (const [mode, name, value, advice] of [
  ['cbc', 'padding', false, '"disablePadding"'],
  ['ecb', 'padding', false, '"disablePadding"'],
  ['cbc', 'autoPadding', false, '"disablePadding"'],
  ['cbc', 'noPadding', true, '"disablePadding"'],
  ['cbc', 'disable_padding', true, '"disablePadding"'],
  ['ecb', 'pad', 'none', '"disablePadding"'],
  ['ecb', 'iv', iv, 'the function that has the name of the mode'],
  ['cfb', 'segmentSize', 1, 'the function that has the name of the mode'],
  ['cbc', 'aad', iv, 'a cipher that authenticates'],
  ['ctr', 'additionalData', iv, 'a cipher that authenticates'],
  ['xts', 'aad', iv, 'a cipher that authenticates'],
]) {
  test(`${mode} with ${name}`, (t) => {
    const warnings = warningsOf(t);
    assertBytes(cipher(mode, { [name]: value }).encrypt(data), expected(mode));
    assertBytes(cipher(mode, { [name]: value }).decrypt(expected(mode)), data);
    assert.equal(warnings().length, 1);
    assert.ok(warnings()[0].includes(`${mode} ignores the option "${name}". Use ${advice}`));
  });
}

test('our own name, an absent value and an unrelated property get no warning', (t) => {
  const warnings = warningsOf(t);
  const unpadded = cipher('cbc', { disablePadding: true, usePadding: false }).encrypt(data);
  assertBytes(unpadded, expected('cbc').subarray(0, data.length));
  for (const options of [{ pkcs7: undefined }, { label: 'backup' }, { disablePadding: false }]) {
    assertBytes(cipher('cbc', options).encrypt(data), expected('cbc'));
  }
  assertBytes(cipher('ctr', { padding: false }).encrypt(data), expected('ctr'));
  assert.deepEqual(warnings(), []);
});
