// Another library's name for an option changes no byte, and is warned of once.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sha256 } from 'fleetcipher/hash';
import { argon2i, argon2id, argon2idAsync, pbkdf2, scrypt } from 'fleetcipher/kdf';

const KDFS = {
  argon2id: [argon2id, { m: 8 }],
  argon2i: [argon2i, { m: 8 }],
  scrypt: [scrypt, { N: 2, r: 1, p: 1 }],
  pbkdf2: [pbkdf2.bind(null, sha256), { c: 1 }],
};

function warningsOf(t) {
  const { mock } = t.mock.method(console, 'warn', () => {});
  return () => mock.calls.map((call) => call.arguments[0]);
}

for (const [name, foreign, advice] of [
  ['argon2id', 'timeCost', '"t"'],
  ['argon2id', 'time_cost', '"t"'],
  ['argon2id', 'opslimit', '"t"'],
  ['argon2id', 'iterations', '"t"'],
  ['argon2id', 'parallelism', '"p"'],
  ['argon2id', 'hashLength', '"dkLen"'],
  ['argon2id', 'secret', '"key"'],
  ['argon2id', 'associatedData', '"personalization"'],
  ['argon2id', 'type', 'argon2id, argon2i or argon2d'],
  ['argon2i', 'passes', '"t"'],
  ['scrypt', 'keylen', '"dkLen"'],
  ['scrypt', 'dklen', '"dkLen"'],
  ['scrypt', 'maxMem', '"maxmem"'],
  ['scrypt', 'memlimit', '"N", "r" and "p"'],
  ['pbkdf2', 'keylen', '"dkLen"'],
  ['pbkdf2', 'keySize', '"dkLen", the length of the key in bytes'],
  ['pbkdf2', 'digest', 'the first argument'],
]) {
  test(`${name} with ${foreign}`, (t) => {
    const warnings = warningsOf(t);
    const [derive, costs] = KDFS[name];
    const expected = derive('password', 'saltsalt', costs);
    for (const value of [64, 65]) {
      assert.deepEqual(derive('password', 'saltsalt', { ...costs, [foreign]: value }), expected);
    }
    assert.equal(warnings().length, 1);
    assert.ok(warnings()[0].includes(`${name} ignores the option "${foreign}". Use ${advice}`));
  });
}

test('a call that fails for want of our name says what it is', async (t) => {
  const warnings = warningsOf(t);
  const tooMuch = argon2idAsync('password', 'saltsalt', { memoryCost: 19456, maxmem: 2 ** 25 });
  await assert.rejects(tooMuch, { code: 'ERR_LIMIT' });
  assert.throws(() => scrypt('', '', { cost: 16, r: 1, p: 1 }), /"N"/);
  assert.throws(() => pbkdf2(sha256, '', '', { iterations: 1 }), /"c"/);
  const advised = warnings().map((warning) => warning.match(/Use "(\w+)"/)[1]);
  assert.deepEqual(advised, ['m', 'N', 'c']);
});

test('nothing is said of an option that has no value, is also given by our name, or is unknown', (t) => {
  const warnings = warningsOf(t);
  argon2id('password', 'saltsalt', { m: 8, memorySize: 8, lanes: undefined, t: null, label: 'x' });
  scrypt('', '', { N: 2, r: 1, p: 1, dkLen: undefined, maxmem: null });
  assert.deepEqual(warnings(), []);
});
