// Where `seal` gets its nonce on the native engine.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertBytes, filled, range, toHex } from '../../support/bytes.js';

let isRefusing = false;

const { dlopen } = process;
process.dlopen = (module, ...rest) => {
  dlopen(module, ...rest);
  const { random } = module.exports;
  module.exports.random = (bytes) => !isRefusing && random(bytes);
};

const { engine, open, seal } = await import('fleetcipher');
const skip = engine().name !== 'native' && !process.env.CI && 'needs the addon';
const [key, data] = [filled(32, 0xa1), filled(64, 0xb2)];

test('the operating system gives every bit of each nonce', { skip }, (t) => {
  const host = t.mock.method(crypto, 'getRandomValues');
  const nonces = range(0, 200).map(() => seal(key, data).subarray(0, 24));
  assert.equal(host.mock.callCount(), 0);
  assert.equal(new Set(nonces.map(toHex)).size, 200);
  for (const bit of range(0, 192)) {
    const values = new Set(nonces.map((nonce) => (nonce[bit >> 3] >> (bit & 7)) & 1));
    assert.equal(values.size, 2, `bit ${bit}`);
  }
});

test('the host gives the nonce when the system refuses', { skip }, (t) => {
  isRefusing = true;
  t.after(() => {
    isRefusing = false;
  });
  t.mock.method(crypto, 'getRandomValues', (bytes) => bytes.fill(7));
  const sealed = seal(key, data);
  assertBytes(sealed.subarray(0, 24), filled(24, 7));
  assertBytes(open(key, sealed), data);
});
