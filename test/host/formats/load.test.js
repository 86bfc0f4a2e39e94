// What streams hold, and what they do when the host or the caller takes something from under them.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { ageDecryptStream, ageEncrypt, ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { load } from '../../oracles/index.js';
import { passesDuring } from '../../support/async/passes.js';
import { assertBytes, range, seeded } from '../../support/bytes.js';
import { bundleInternals } from '../../support/internals.js';
import { split, through } from '../../support/streams.js';

const MiB = 2 ** 20;
const random = seeded('load');
const key = random.bytes(32);
const path = (name) => fileURLToPath(new URL(name, import.meta.url));

for (const ending of ['idle', 'aborted', 'cancelled', 'dropped']) {
  test(`a stream that is ${ending} after 4 MiB holds little more than its partial chunk`, () => {
    const args = ['--expose-gc', path('held-memory.js'), ending];
    const bytes = Number(execFileSync(process.execPath, args));
    assert.ok(bytes < MiB / 8, `${bytes} bytes for each stream`);
  });
}

test('many streams at once, more than the budget has buffers for, keep their bytes apart', async () => {
  const messages = range(0, 24).map((i) => new Uint8Array(MiB + i).fill(i));
  const roundTrip = async (data) =>
    through(decryptStream(key), await through(encryptStream(key), data));
  for (const [i, data] of (await Promise.all(messages.map(roundTrip))).entries()) {
    assertBytes(data, messages[i]);
  }
});

for (const [name, count, pieces] of [
  ['a long message in pieces of 64 KiB', 1, 4096],
  ['a run of short messages', 4096, 1],
]) {
  test(`${name} from memory lets the event loop pass`, async () => {
    const piece = new Uint8Array(MiB / 16);
    let hasPassed = false;
    let left = count * pieces;
    setImmediate(() => {
      hasPassed = true;
    });
    while (left > 0 && !hasPassed) {
      const { readable, writable } = encryptStream(key);
      const reading = readable.pipeTo(new WritableStream());
      const writer = writable.getWriter();
      for (let i = 0; i < pieces && !hasPassed; i++, left--) await writer.write(piece);
      await Promise.all([writer.close(), reading]);
    }
    assert.ok(left > (count * pieces) / 2, `${left} pieces were left`);
  });
}

for (const [name, length] of [
  ['one write', Number.POSITIVE_INFINITY],
  ['short writes', MiB / 64],
]) {
  test(`white space within lenient armor, in ${name}, lets the event loop pass`, async (t) => {
    const armor = await ageEncrypt('secret', key, { workFactor: 1, armor: true });
    // The gap lies within the header, so no other work comes before it.
    const text = Buffer.from(armor.slice(0, 80) + ' '.repeat(4 * MiB) + armor.slice(80));
    // Each slice of work seems to take a whole turn, so that the machine's speed has no say.
    let now = 0;
    t.mock.method(Date, 'now', () => (now += 2));
    const stream = ageDecryptStream('secret', { lenient: true });
    const pieces = split(text, () => length);
    const passes = await passesDuring(async () => assertBytes(await through(stream, pieces), key));
    assert.ok(passes >= 60, `${passes} passes`);
  });
}

test('the budget is bounded, and recovers from holders that never come back', async (t) => {
  const url = await bundleInternals({ budget: 'formats/drivers/budget.ts' });
  const { lend } = (await import(url)).default.budget;
  t.mock.timers.enable({ apis: ['Date'] });
  const take = () =>
    range(0, 40)
      .map(() => lend(2 ** 20))
      .filter(Boolean);
  const lost = take();
  assert.equal(lost.length, 20);
  assert.equal(take().length, 0);

  t.mock.timers.tick(11_000);
  const later = take();
  assert.equal(later.length, lost.length);
  // A holder that was only slow still has its buffer to itself, and adds nothing by returning it.
  assert.equal(new Set([...lost, ...later].map(({ bytes }) => bytes.buffer)).size, 40);
  for (const loan of lost) loan.giveBack();
  assert.equal(take().length, 0);

  t.mock.timers.tick(11_000);
  for (const loan of later) loan.renew();
  assert.equal(take().length, 0);

  later[0].bytes.fill(1);
  later[0].giveBack();
  assertBytes(later[0].bytes, new Uint8Array(2 ** 20));
  later[0].giveBack();
  assert.deepEqual(
    take().map(({ bytes }) => bytes.buffer === later[0].bytes.buffer),
    [true],
  );
});

test('a short message, and whole chunks of an open stream, need no timer', async (t) => {
  t.mock.timers.enable();
  const data = random.bytes(5);
  assertBytes(await through(decryptStream(key), await through(encryptStream(key), data)), data);

  const { readable, writable } = encryptStream(key);
  writable.getWriter().write(random.bytes(16_385));
  const reader = readable.getReader();
  assert.equal((await reader.read()).value.length, 56);
  assert.equal((await reader.read()).value.length, 16_400);
});

test("streams work with React Native's AbortController", async (t) => {
  const { AbortController } = await load('abort-controller');
  const original = globalThis.AbortController;
  t.after(() => Object.assign(globalThis, { AbortController: original }));
  Object.assign(globalThis, { AbortController });

  const data = random.bytes(70_000);
  assertBytes(await through(decryptStream(key), await through(encryptStream(key), data)), data);
  const file = await through(ageEncryptStream(key, { workFactor: 2 }), data);
  assertBytes(await through(ageDecryptStream(key), file), data);

  const { readable, writable } = ageEncryptStream(key, { workFactor: 14 });
  const reader = readable.getReader();
  reader.read();
  const writing = writable.getWriter().write(data);
  await new Promise(setImmediate);
  const reason = new Error('enough');
  await Promise.all([assert.rejects(writing, reason), reader.cancel(reason)]);
});

test('one resizable view may be refilled and written again once each write has settled', async () => {
  const pieces = [MiB, 3 * MiB, 100].map((length) => random.bytes(length));
  const view = new Uint8Array(new ArrayBuffer(0, { maxByteLength: 3 * MiB }));
  const { readable, writable } = encryptStream(key);
  const sealed = new Response(readable).arrayBuffer();
  const writer = writable.getWriter();
  for (const piece of pieces) {
    view.buffer.resize(piece.length);
    view.set(piece);
    await writer.write(view);
  }
  await writer.close();
  const opened = await through(decryptStream(key), [new Uint8Array(await sealed)]);
  assertBytes(opened, Buffer.concat(pieces));
});
