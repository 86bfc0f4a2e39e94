import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { utf8ToBytes } from 'fleetcipher/utils';
import { text } from '../../support/bytes.js';

test("a password does not stay in Buffer's shared pool", () => {
  function staysBehind(encode, secret) {
    const before = Buffer.allocUnsafe(1).buffer;
    encode(secret);
    const pools = [before, Buffer.allocUnsafe(1).buffer];
    return pools.some((pool) => Buffer.from(pool).includes(text(secret)));
  }
  assert.equal(staysBehind(utf8ToBytes, randomUUID()), false);
  assert.equal(staysBehind(Buffer.from, randomUUID()), true, 'the control');
});
