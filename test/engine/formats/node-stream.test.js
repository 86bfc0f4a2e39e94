import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Readable, Transform, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { test } from 'node:test';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import {
  createAgeDecryptStream,
  createAgeEncryptStream,
  createDecryptStream,
  createEncryptStream,
} from 'fleetcipher/node-stream';
import { assertBytes, concat, seeded, text, withBitFlipped } from '../../support/bytes.js';
import { AGE, around, COBBLESTONE, referenceCobblestone, split } from '../../support/streams.js';

const { header, chunk, sealed } = COBBLESTONE;
const random = seeded('node streams');
const key = random.bytes(32);
const data = random.bytes(3 * chunk + 5);
const file = referenceCobblestone(key, random.bytes(24)).file(data);
const cheap = { workFactor: 1 };

/** Writes through one reused `Buffer`, and gives all that came out and any error. */
async function attempt(stream, bytes, nextLength = () => 1 + random.below(40_000)) {
  const parts = [];
  stream.on('data', (part) => parts.push(part));
  const ending = once(stream, 'end').then(
    () => undefined,
    (error) => error,
  );
  const buffer = Buffer.alloc(bytes.length + 3);
  for (const piece of split(bytes, nextLength)) {
    buffer.set(piece, 3);
    await new Promise((resolve) => stream.write(buffer.subarray(3, 3 + piece.length), resolve));
    buffer.fill(0, 3, 3 + piece.length);
  }
  stream.end();
  const error = await ending;
  assert.ok(parts.every((part) => Buffer.isBuffer(part) && part.buffer.byteLength === part.length));
  return { error, output: concat(...parts) };
}

async function through(...args) {
  const { error, output } = await attempt(...args);
  assert.ifError(error);
  return output;
}

test('Cobblestone has the bytes of its specification, however its input is cut', async () => {
  for (const length of around(chunk, [0, 1, 3])) {
    const plain = data.subarray(0, length);
    const made = await through(createEncryptStream(key, { context: 'a' }), plain);
    assertBytes(made, referenceCobblestone(key, made.subarray(0, 24), 'a').file(plain));
    assertBytes(await through(createDecryptStream(key, { context: 'a' }), made), plain);
  }
  assertBytes(await through(createDecryptStream(key), file, () => 1 + random.below(99)), data);
});

test('age goes both ways, binary and armored', async () => {
  for (const armor of [false, true]) {
    for (const length of [0, AGE.chunk, AGE.chunk + 1]) {
      const plain = random.bytes(length);
      const made = await through(createAgeEncryptStream('secret', { ...cheap, armor }), plain);
      assert.equal(made[0], (armor ? '-' : 'a').charCodeAt(0));
      assertBytes(await ageDecrypt('secret', made), plain);
      assertBytes(await through(createAgeDecryptStream('secret'), made), plain);
    }
  }
  const quoted = text((await ageEncrypt('a', key, { ...cheap, armor: true })).replace(/^/gm, '> '));
  assertBytes(await through(createAgeDecryptStream('a', { lenient: true }), quoted, () => 7), key);
});

test('a fault is an error and no end, after only authentic chunks', async () => {
  const age = await ageEncrypt('secret', data, { workFactor: 2 });
  for (const [stream, input, code, good] of [
    [createDecryptStream(random.bytes(32)), file, 'ERR_AUTHENTICATION', 0],
    [createDecryptStream(key), withBitFlipped(file, 8 * 40_000), 'ERR_AUTHENTICATION', 2],
    [createDecryptStream(key), file.subarray(0, header + 2 * sealed), 'ERR_TRUNCATED', 2],
    [createDecryptStream(key), concat(file, key), 'ERR_AUTHENTICATION', 3],
    [createDecryptStream(key), file.subarray(0, 0), 'ERR_TRUNCATED', 0],
    [createAgeDecryptStream('wrong'), age, 'ERR_AUTHENTICATION', 0],
    [createAgeDecryptStream('secret', { maxWorkFactor: 1 }), age, 'ERR_LIMIT', 0],
  ]) {
    const { error, output } = await attempt(stream, input);
    assert.equal(error?.code, code);
    assertBytes(output, data.subarray(0, good * chunk));
  }
});

test('pipeline takes strings, and a stalled reader stops the source', async () => {
  const parts = await Readable.from(['Grü', 'ße'])
    .compose(createEncryptStream(key))
    .compose(createDecryptStream(key))
    .toArray();
  assert.equal(`${Buffer.concat(parts)}`, 'Grüße');

  let reads = 0;
  const source = new Readable({ read: () => source.push(reads++ < 100 ? data : null) });
  const stream = createEncryptStream(key);
  assert.ok(stream instanceof Transform);
  const piping = pipeline(source, stream, new Writable({ write() {} }));
  await new Promise((resolve) => setTimeout(resolve, 20));
  source.destroy(new Error('gone'));
  await assert.rejects(piping, /gone/);
  assert.ok(reads < 12 && stream.destroyed, `${reads} reads`);
});

test('a stream that is destroyed at its first output, or in scrypt, gives nothing more', async () => {
  for (const stream of [createEncryptStream(key), createAgeEncryptStream('secret', cheap)]) {
    let count = 0;
    stream.on('data', () => count++ === 0 && stream.destroy());
    await new Promise(setImmediate);
    stream.end(random.bytes(100_000));
    await once(stream, 'close');
    assert.deepEqual([count, stream.readableEnded], [1, false]);
  }
  const stream = createAgeEncryptStream('secret', { workFactor: 16 });
  const written = new Promise((resolve) => stream.write(data, resolve));
  stream.destroy();
  assert.equal((await written).name, 'AbortError');
  assert.equal(stream.read(), null);
});
