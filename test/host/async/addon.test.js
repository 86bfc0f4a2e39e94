// The addon's job functions, called as the library never would.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chacha20 } from 'fleetcipher/chacha';
import { assertBytes, filled } from '../../support/bytes.js';

const name = `fleetcipher-${process.platform}-${process.arch}.node`;
const file = fileURLToPath(new URL(`../../../dist/node/${name}`, import.meta.url));
const needsAddon = { skip: !existsSync(file) && 'the addon is not built' };

const addon = {};
if (existsSync(file)) process.dlopen({ exports: addon }, file);

const NO_LIMIT = 2 ** 32 - 1;
const BOTH_IN_PLACE = 3;
const REFUSED = { code: 'ERR_INVALID_ARGUMENT' };
const LENGTH = 100_000;
const expected = chacha20(filled(32, 0), filled(12, 0), filled(LENGTH, 1));

/** ChaCha20 with a key and a nonce of zeros. */
function frame() {
  const buffer = new ArrayBuffer(70656);
  new Uint32Array(buffer).set([1, 0, 1 | 2 | 256, 4, 32, 12, 20]);
  return buffer;
}

const load = (slot, input, output, inPlace = 0) =>
  addon.load(slot, frame(), input, output, inPlace, 0, 0);

test('an ordinary buffer is copied even when asked for in place', needsAddon, async () => {
  const data = filled(LENGTH, 1);
  load(0, data, data, BOTH_IN_PLACE);
  await addon.start(NO_LIMIT, 0);
  assertBytes(data, filled(LENGTH, 1));
  assert.equal(addon.unload(0, frame(), data), 1);
  assertBytes(data, expected);
});

test('shared memory is used in place', needsAddon, async () => {
  const data = new Uint8Array(new SharedArrayBuffer(LENGTH)).fill(1);
  load(0, data, data, BOTH_IN_PLACE);
  await addon.start(NO_LIMIT, 0);
  assertBytes(data, expected);
});

test('a running job is out of reach', needsAddon, async () => {
  const data = filled(LENGTH, 1);
  load(1, data, data);
  const ended = addon.start(NO_LIMIT, 1);
  assert.throws(() => addon.start(NO_LIMIT, 1), REFUSED);
  assert.throws(() => addon.unload(1, frame(), data), REFUSED);
  addon.clear(1, 0);
  load(1, filled(5, 0), filled(5, 0));
  await ended;
  assert.throws(() => addon.unload(1, frame(), data.subarray(1)), REFUSED);
  addon.unload(1, frame(), data);
  assertBytes(data, expected);
});

test('a batch runs all of its jobs, or else leaves them all ready', needsAddon, async () => {
  const slots = [4, 5, 6, 7, 8, 9, 10, 11];
  const data = filled(LENGTH, 1);
  for (const slot of [...slots, 12]) load(slot, data, data);
  for (const bad of [
    [4, 4],
    [4, 99],
    [4, 'text'],
    [...slots, 12],
  ]) {
    assert.throws(() => addon.start(NO_LIMIT, ...bad), REFUSED);
  }
  await addon.start(NO_LIMIT, ...slots);
  for (const slot of slots) {
    addon.unload(slot, frame(), data.fill(0));
    assertBytes(data, expected);
  }
});

test('steps out of order and arguments of the wrong kind are refused', needsAddon, () => {
  const data = filled(8, 1);
  assert.throws(() => addon.start(NO_LIMIT, 2), REFUSED);
  load(2, data, data);
  assert.equal(addon.start(0, 2), undefined);
  assert.throws(() => addon.unload(2, frame(), data), REFUSED);
  addon.clear(2, 0);
  assert.throws(() => addon.start(NO_LIMIT, 2), REFUSED);

  const good = [2, frame(), data, data, 0, 0, 0];
  for (const [i] of good.entries()) {
    for (const bad of [undefined, 'text', {}, new Uint32Array(2), new ArrayBuffer(8)]) {
      assert.throws(() => addon.load(...good.with(i, bad)), REFUSED);
    }
  }
  assert.throws(() => load(-1, data, data), REFUSED);
});

test('a job whose lengths do not match writes nothing', needsAddon, async () => {
  for (const [outputLength, chunkLength, counterEnd] of [
    [99, 0, 0],
    [101, 0, 0],
    [10, 50, 12],
    [200, 50, 7],
    [200, 50, 65],
  ]) {
    const output = filled(outputLength, 7);
    addon.load(3, frame(), filled(100, 1), output, 0, chunkLength, counterEnd);
    await addon.start(NO_LIMIT, 3);
    assert.equal(addon.unload(3, frame(), output), 0);
    assertBytes(output, filled(outputLength, 7));
  }
});
