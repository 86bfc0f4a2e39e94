// An unknown option is refused, and the error names ours where another library's was given.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { aeskw, aeskwp, cbc, cfb, cfb8, ctr, ecb, ofb, xts } from 'fleetcipher/aes';
import { sha256 } from 'fleetcipher/hash';
import * as kdf from 'fleetcipher/kdf';
import * as web from 'fleetcipher/webcrypto';
import { seeded } from '../../support/bytes.js';

const [key, iv] = [32, 16].map(seeded('options').bytes);
const withIv = (mode) => (options) => mode(key, iv, options);
const withCosts = (derive, costs) => (options) =>
  derive('password', 'saltsalt', { ...costs, ...options });

const CALLS = {
  ...Object.fromEntries(
    Object.entries({ cbc, cfb, cfb8, ctr, ofb, xts, webCbc: web.cbc, webCtr: web.ctr }).map(
      ([name, mode]) => [name, withIv(mode)],
    ),
  ),
  ecb: (options) => ecb(key, options),
  aeskw: (options) => aeskw(key, options),
  aeskwp: (options) => aeskwp(key, options),
  argon2id: withCosts(kdf.argon2id, { m: 8 }),
  argon2iAsync: withCosts(kdf.argon2iAsync, { m: 8 }),
  scrypt: withCosts(kdf.scrypt, { N: 2, r: 1, p: 1 }),
  pbkdf2: withCosts(kdf.pbkdf2.bind(null, sha256), { c: 1 }),
};

function assertRefused(name, option, ending) {
  return assert.rejects(
    async () => CALLS[name]({ [option]: 64 }),
    (error) => {
      assert.equal(error.code, 'ERR_INVALID_ARGUMENT');
      assert.ok(error.message.startsWith(`"options.${option}" is not an option${ending}`), error);
      return error instanceof TypeError;
    },
  );
}

for (const [name, call] of Object.entries(CALLS)) {
  test(`${name} takes empty options, and refuses an unknown one`, async () => {
    await call({});
    await assertRefused(name, 'label', ' (known: ');
  });
}

for (const [name, option, advice] of [
  ['cbc', 'padding', '"disablePadding"'],
  ['cbc', 'autoPadding', '"disablePadding"'],
  ['cbc', 'disable_padding', '"disablePadding"'],
  ['ecb', 'pad', '"disablePadding"'],
  ['ctr', 'padding', '"disablePadding" with cbc or ecb'],
  ['webCbc', 'disablePadding', '"disablePadding" with cbc or ecb of fleetcipher/aes'],
  ['ecb', 'iv', 'the function that has the name of the mode'],
  ['cfb', 'segmentSize', 'the function that has the name of the mode'],
  ['ctr', 'additionalData', 'a cipher that authenticates'],
  ['xts', 'aad', 'a cipher that authenticates'],
  ['argon2id', 'memoryCost', '"m"'],
  ['argon2id', 'time_cost', '"t"'],
  ['argon2id', 'parallelism', '"p"'],
  ['argon2id', 'hashLength', '"dkLen"'],
  ['argon2id', 'secret', '"key"'],
  ['argon2id', 'associatedData', '"personalization"'],
  ['argon2id', 'type', 'argon2id, argon2i or argon2d'],
  ['argon2iAsync', 'passes', '"t"'],
  ['scrypt', 'cost', '"N"'],
  ['scrypt', 'dklen', '"dkLen"'],
  ['scrypt', 'maxMem', '"maxmem"'],
  ['scrypt', 'memlimit', '"N", "r" and "p"'],
  ['pbkdf2', 'iterations', '"c"'],
  ['pbkdf2', 'keySize', '"dkLen", the length of the key in bytes'],
  ['pbkdf2', 'digest', 'the first argument'],
]) {
  test(`${name} with ${option} says what to use`, () =>
    assertRefused(name, option, `: use ${advice}`));
}
