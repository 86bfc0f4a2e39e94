// The addon's `submit`, called directly.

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

// From `src/engine/abi.ts`, in 32-bit words where they are fields.
const [KEY, START, XOR, KEEP] = [1, 2, 256, 512];
const [STATE_LENGTH, STATUS, THREADS, WIPES_INPUT, CHUNK_LENGTH, IS_CANCELLED] = [
  14, 15, 32, 33, 34, 36,
];
const [STATE_AT, JOB_STATE_AT] = [192, 152];

const REFUSED = { code: 'ERR_INVALID_ARGUMENT' };
const MiB = 2 ** 20;
const encrypted = (length) => chacha20(filled(32, 0), filled(12, 0), filled(length, 1));

/** A pass of ChaCha20 with a key and a nonce of zeros, and its fields. */
function request(fields = {}) {
  const frame = new Uint32Array(70656 / 4);
  frame.set([1, 0, KEY | START | KEEP, 4, 32, 12, 20]);
  addon.run(frame.buffer);
  const bytes = new Uint8Array(JOB_STATE_AT + frame[STATE_LENGTH]);
  bytes.set(new Uint8Array(frame.buffer, STATE_AT, frame[STATE_LENGTH]), JOB_STATE_AT);
  const words = new Uint32Array(bytes.buffer, 0, JOB_STATE_AT / 4);
  words.set([1, 0, XOR | KEEP, 4, 0, 0, 20]);
  return [bytes, Object.assign(words, { [THREADS]: 1 }, fields)];
}

/** Holds this thread, and with it the event loop, until `isDone`. */
function block(isDone) {
  const deadline = Date.now() + 60_000;
  while (!isDone() && Date.now() < deadline);
  assert.ok(isDone());
}

test('a job writes its output, and wipes its input if asked', needsAddon, async () => {
  for (const wipes of [0, 1]) {
    const [input, output] = [filled(MiB + 5, 1), filled(MiB + 5, 0)];
    await addon.submit(request({ [WIPES_INPUT]: wipes })[0], input, output);
    assertBytes(output, encrypted(MiB + 5));
    assertBytes(input, filled(MiB + 5, 1 - wipes));
  }
});

test('threads drain the queue while JavaScript is blocked', needsAddon, async () => {
  const all = Array.from({ length: 20 }, () => filled(MiB, 1));
  const promises = all.map((data) => addon.submit(request()[0], data, data));
  const end = encrypted(MiB).subarray(-16);
  block(() => all.every((data) => Buffer.compare(data.subarray(-16), end) === 0));
  await Promise.all(promises);
});

test('a short job ends before a long one that came first', needsAddon, async () => {
  const ended = [];
  const all = [96 * MiB, 100_000].map((length) => new Uint8Array(length));
  const requests = all.map(() => request()[0]);
  await Promise.all(
    all.map((it, i) => addon.submit(requests[i], it, it).then(() => ended.push(i))),
  );
  assert.deepEqual(ended, [1, 0]);
});

test('a job that is cancelled begins no more parts', needsAddon, async () => {
  const [bytes, fields] = request();
  const data = new Uint8Array(96 * MiB);
  const ended = addon.submit(bytes, data, data);
  fields[IS_CANCELLED] = 1;
  await ended;
  assertBytes(data.subarray(-64), filled(64, 0));
});

test('arguments of the wrong kind, length or overlap are refused', needsAddon, () => {
  const [[bytes], data] = [request(), filled(100, 1)];
  const good = [bytes, data, data];
  for (const [i] of good.entries()) {
    for (const bad of [undefined, 'text', {}, new Uint32Array(2), new ArrayBuffer(8)]) {
      assert.throws(() => addon.submit(...good.with(i, bad)), REFUSED);
    }
  }
  for (const bad of [
    [bytes.subarray(0, JOB_STATE_AT), data, data],
    [bytes.subarray(1), data, data],
    [new Uint8Array(5000), data, data],
    [bytes, bytes, bytes],
    [bytes, data, filled(99, 7)],
    [bytes, data.subarray(1), data.subarray(0, -1)],
    [request({ [CHUNK_LENGTH]: 50 })[0], data, data],
  ]) {
    assert.throws(() => addon.submit(...bad), REFUSED);
  }
  assertBytes(data, filled(100, 1));
});

test('a step that the algorithm lacks fails, and writes nothing', needsAddon, async () => {
  const [[bytes, fields], data] = [request({ 2: 16 | KEEP }), filled(MiB, 1)];
  await addon.submit(bytes, data, data);
  assert.equal(fields[STATUS], 2);
  assertBytes(data, filled(MiB, 1));
});
