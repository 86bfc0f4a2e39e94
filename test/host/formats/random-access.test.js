import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openEncrypted } from 'fleetcipher/stream';
import { assertBytes, concat, range, seeded, withBitFlipped } from '../../support/bytes.js';
import { around, COBBLESTONE, referenceCobblestone } from '../../support/streams.js';

const { header, chunk, sealed } = COBBLESTONE;
const random = seeded('random access');
const key = random.bytes(32);
const encrypt = referenceCobblestone(key, random.bytes(24)).file;
const plaintext = random.bytes(5 * chunk + 7);
const ciphertext = encrypt(plaintext);

const sourceOf = (bytes, log = []) => ({
  size: bytes.length,
  async read(offset, length) {
    log.push([offset, length]);
    return bytes.subarray(offset, offset + length);
  },
});

test('ranges that start and end beside each boundary are right, and stop at the end', async () => {
  for (const size of around(chunk, [0, 1, 2])) {
    const data = plaintext.subarray(0, size);
    const file = await openEncrypted(key, sourceOf(encrypt(data)));
    assert.equal(file.size, size);
    const edges = around(chunk, [0, 1, 2]);
    const reads = edges.flatMap((start) =>
      edges.map(async (length) => {
        const part = await file.read(start, length);
        assertBytes(part, data.subarray(start, start + length), `${length} from ${start}`);
        assert.equal(part.buffer.byteLength, part.length);
      }),
    );
    await Promise.all(reads);
  }
});

test('a Blob is read, in more than one request if the range is long', async () => {
  const data = random.bytes(5_000_000);
  const context = 'film';
  const blob = new Blob([referenceCobblestone(key, random.bytes(24), context).file(data)]);
  const file = await openEncrypted(key, blob, { context });
  assertBytes(await file.read(3, Number.MAX_SAFE_INTEGER), data.subarray(3));
  await assert.rejects(openEncrypted(key, blob), { code: 'ERR_AUTHENTICATION' });
});

test('only the header, the final chunk and the chunks of a range are read', async () => {
  const log = [];
  const file = await openEncrypted(key, sourceOf(ciphertext, log));
  await file.read(2 * chunk - 1, 2);
  assert.deepEqual(log, [
    [0, header],
    [header + 5 * sealed, 23],
    [header + sealed, 2 * sealed],
  ]);
});

test('a file of any other length does not open', async () => {
  const lengths = [...range(0, header + 18), ...range(header + 5 * sealed - 2, ciphertext.length)];
  for (const length of lengths) {
    const hasTag = length >= header && (length - header) % sealed >= 16;
    await assert.rejects(openEncrypted(key, sourceOf(ciphertext.subarray(0, length))), {
      code: hasTag ? 'ERR_AUTHENTICATION' : 'ERR_TRUNCATED',
    });
  }
  const longer = sourceOf(concat(ciphertext, new Uint8Array(1)));
  await assert.rejects(openEncrypted(key, longer), { code: 'ERR_AUTHENTICATION' });
});

test('damage fails the ranges that touch it, and no others', async () => {
  const offset = header + 2 * sealed;
  const file = await openEncrypted(key, sourceOf(withBitFlipped(ciphertext, 8 * offset + 800)));
  const bad = { code: 'ERR_AUTHENTICATION', message: new RegExp(`offset ${offset} `) };
  await assert.rejects(file.read(3 * chunk - 1, 1), bad);
  await assert.rejects(file.read(0, file.size), bad);
  assertBytes(await file.read(3 * chunk, chunk), plaintext.subarray(3 * chunk, 4 * chunk));
});

test('a source may give too little at a time, but not nothing, too much or another type', async () => {
  const open = (read) => openEncrypted(key, { size: ciphertext.length, read });
  const file = await open((at, length) => ciphertext.subarray(at, at + Math.min(length, 1000)));
  assertBytes(await file.read(0, file.size), plaintext);
  await assert.rejects(
    open((at, length) => ciphertext.subarray(0, 1000).subarray(at, at + length)),
    { code: 'ERR_TRUNCATED' },
  );
  for (const result of [ciphertext, 'text', undefined]) {
    await assert.rejects(
      open(() => result),
      { code: 'ERR_INVALID_ARGUMENT' },
    );
  }
});

test('wrong arguments are refused', async () => {
  const code = 'ERR_INVALID_ARGUMENT';
  for (const source of [ciphertext, 'path', null, { size: -1, read() {} }, { size: 100 }]) {
    await assert.rejects(openEncrypted(key, source), { code });
  }
  const file = await openEncrypted(key, sourceOf(ciphertext));
  for (const args of [[-1, 1], [0, -1], [0.5, 1], ['0', 1], [0]]) {
    await assert.rejects(file.read(...args), { code });
  }
});

test('after destroy, no read goes on with the wiped key', async () => {
  const file = await openEncrypted(key, sourceOf(ciphertext));
  const started = file.read(0, 10);
  file.destroy();
  await assert.rejects(started, { code: 'ERR_DESTROYED' });
  await assert.rejects(file.read(0, 0), { code: 'ERR_DESTROYED' });
});

const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

test('a stream gives its range, which stops at the end', async () => {
  const data = random.bytes(600_000);
  const file = await openEncrypted(key, sourceOf(encrypt(data)));
  const edges = [0, 1, chunk, 2 ** 18 - 1, 2 ** 18, 2 ** 19 + 1, data.length, 2 ** 40];
  for (const start of edges) {
    for (const end of [undefined, ...edges.filter((edge) => edge >= start)]) {
      assertBytes(await bytesOf(file.stream(start, end)), data.subarray(start, end));
    }
  }
  assertBytes(await bytesOf(file.stream()), data);
  for (const args of [[-1], [2, 1], ['0'], [0, Number.NaN], [{ start: 1 }], [0, 1, 'text']]) {
    assert.throws(() => file.stream(...args), { code: 'ERR_INVALID_ARGUMENT' });
  }
});

test('a stream reads only as it is read, and fails at damage or after destroy', async () => {
  const log = [];
  const damaged = withBitFlipped(encrypt(random.bytes(900_000)), 8 * 400_000);
  const file = await openEncrypted(key, sourceOf(damaged, log));
  const [first, second] = [file.stream().getReader(), file.stream().getReader()];
  await new Promise(setImmediate);
  assert.equal(log.length, 2);
  await first.read();
  await new Promise(setImmediate);
  assert.deepEqual(log.slice(2), [[header, 16 * sealed]]);
  await assert.rejects(first.read(), { code: 'ERR_AUTHENTICATION' });
  file.destroy();
  await assert.rejects(second.read(), { code: 'ERR_DESTROYED' });
  assert.throws(() => file.stream(), { code: 'ERR_DESTROYED' });
});
