// Long results are not zeroed first. Here their memory starts as a marker, which none may show.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../../support/bytes.js';

const MARKER = 0xdb;
let allocations = 0;
let fill = MARKER;
Buffer.allocUnsafeSlow = (length) => {
  allocations++;
  return Buffer.from(new ArrayBuffer(length)).fill(fill);
};

const { CIPHERS } = await import('../../../checks/support/ciphers.js');
const { open, openAsync, seal, sealAsync } = await import('fleetcipher');
const { ageDecrypt, ageEncrypt } = await import('fleetcipher/age');
const random = seeded('uninitialised');

/** A byte that is left unwritten differs between two runs. */
async function assertWrittenWhole(call, name) {
  const results = [];
  for (fill of [MARKER, 0]) results.push(await call());
  assert.equal(Buffer.compare(...results), 0, name);
  assert.equal(results[0].buffer.byteLength, results[0].length, name);
  return results[0];
}

test('every cipher writes all of its result', async () => {
  for (const { name, keyLength, nonceLength, unit, create } of CIPHERS) {
    const [key, nonce] = [random.bytes(keyLength), random.bytes(nonceLength)];
    for (const length of [9001, 140_003]) {
      const data = random.bytes(length - (length % unit));
      for (const suffix of ['', 'Async']) {
        const run = (method, input) => () => create(key, nonce)[method + suffix](input);
        const methods = create(key, nonce);
        if (!methods[`encrypt${suffix}`]) continue;
        const sealed = await assertWrittenWhole(run('encrypt', data), name);
        if (methods.decrypt) await assertWrittenWhole(run('decrypt', sealed), name);
      }
    }
  }
  assert.ok(allocations > 100);
});

test('so do seal and age, whose results hold random bytes too', async () => {
  const [key, data] = [random.bytes(32), random.bytes(2 ** 21 + 5)];
  const cheap = { workFactor: 1 };
  for (const [encrypt, decrypt] of [
    [seal, open],
    [sealAsync, openAsync],
    [(...args) => ageEncrypt(...args, cheap), ageDecrypt],
  ]) {
    fill = MARKER;
    const sealed = await encrypt(key, data);
    assert.ok(!Buffer.from(sealed).includes(Buffer.alloc(8, MARKER)));
    assert.equal(Buffer.compare(await assertWrittenWhole(() => decrypt(key, sealed)), data), 0);
  }
});

test('control: a result that is not written whole is caught', async () => {
  const faulty = () => Buffer.allocUnsafeSlow(9000).fill(1, 1);
  await assert.rejects(assertWrittenWhole(faulty, 'faulty'));
});
