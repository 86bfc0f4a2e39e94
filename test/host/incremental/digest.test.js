import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sha256 } from 'fleetcipher/hash';
import { hex, text } from '../../support/bytes.js';

test("a hasher's digest gives bytes, even when asked for text as in node:crypto", () => {
  const expected = hex('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
  assert.deepEqual(sha256.create().update(text('abc')).digest('hex'), expected);
});
