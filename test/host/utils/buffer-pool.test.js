import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { hexToBytes, utf8ToBytes } from 'fleetcipher/utils';
import { text } from '../../support/bytes.js';

test("a password or a key does not stay in Buffer's shared pool", () => {
  function staysBehind(encode, secret) {
    const before = Buffer.allocUnsafe(1).buffer;
    encode(secret);
    const pools = [before, Buffer.allocUnsafe(1).buffer];
    return pools.some((pool) => Buffer.from(pool).includes(text(secret)));
  }
  assert.equal(staysBehind(utf8ToBytes, randomUUID()), false);
  for (const length of [32, 200, 2000]) {
    assert.equal(staysBehind(hexToBytes, randomBytes(length).toString('hex')), false);
  }
  assert.equal(staysBehind(Buffer.from, randomUUID()), true, 'the control');
});
