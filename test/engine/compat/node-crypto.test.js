import assert from 'node:assert/strict';
import { test } from 'node:test';
import adapter from 'fleetcipher/compat/node-crypto';
import { compareWithNode } from '../../support/node-crypto/differential.js';

test('node-crypto: random calls of every algorithm give what node:crypto gives', () => {
  assert.ok(compareWithNode(adapter, 'engine', 1).get('update') > 100);
});
