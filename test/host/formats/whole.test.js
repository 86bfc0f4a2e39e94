// The rules of the functions that need no web streams. Their bytes are in test/engine/formats.

import assert from 'node:assert/strict';
import { Duplex, Readable } from 'node:stream';
import { test } from 'node:test';
import { ageDecrypt, ageDecryptStream, ageEncrypt, ageEncryptStream } from 'fleetcipher/age';
import {
  createDecryptor,
  createEncryptor,
  decryptBytes,
  decryptStream,
  encryptBytes,
  encryptedSize,
  encryptStream,
} from 'fleetcipher/stream';
import { assertBytes, concat, seeded, text, withBitFlipped } from '../../support/bytes.js';
import { COBBLESTONE, split } from '../../support/streams.js';

const { header, chunk, sealed } = COBBLESTONE;
const random = seeded('whole');
const key = random.bytes(32);
const data = random.bytes(3 * chunk + 5);
const file = encryptBytes(key, data);
const cheap = { workFactor: 1 };
const invalid = { code: 'ERR_INVALID_ARGUMENT' };

test('a decryptor gives each chunk once it is whole, and no byte before', () => {
  const decryptor = createDecryptor(key);
  assert.equal(decryptor.update(file.subarray(0, header + sealed - 1)).length, 0);
  assertBytes(
    decryptor.update(file.subarray(header + sealed - 1, header + sealed)),
    data.subarray(0, chunk),
  );
  assertBytes(decryptor.update(file.subarray(header + sealed)), data.subarray(chunk, -5));
  assertBytes(decryptor.final(), data.subarray(-5));
});

test('a cut, extended or foreign message is refused', () => {
  for (const [bytes, code] of [
    [file.subarray(0, 0), 'ERR_TRUNCATED'],
    [file.subarray(0, header), 'ERR_TRUNCATED'],
    [file.subarray(0, header + 3 * sealed), 'ERR_TRUNCATED'],
    [file.subarray(0, -1), 'ERR_AUTHENTICATION'],
    [concat(file, text('a')), 'ERR_AUTHENTICATION'],
    [encryptBytes(key, data, { context: 'other' }), 'ERR_AUTHENTICATION'],
  ]) {
    assert.throws(() => decryptBytes(key, bytes), { code });
    const decryptor = createDecryptor(key);
    assert.throws(() => [decryptor.update(bytes), decryptor.final()], { code });
  }
});

test('after a bad chunk nothing more comes out, even if the rest is good', () => {
  const decryptor = createDecryptor(key);
  const bad = { code: 'ERR_AUTHENTICATION' };
  const damaged = withBitFlipped(file, 8 * header);
  assert.throws(() => decryptor.update(damaged.subarray(0, header + sealed)), bad);
  assert.throws(() => decryptor.update(damaged.subarray(header + sealed)), bad);
  assert.throws(() => decryptor.final(), bad);
});

test('use after final or destroy is an error, and a refused argument is not the end', () => {
  for (const ending of ['final', 'destroy']) {
    const encryptor = createEncryptor(key);
    assert.throws(() => encryptor.update('text'), { ...invalid, name: 'TypeError' });
    assert.throws(() => encryptor.update(), invalid);
    assert.equal(encryptor.update(text('a')).length, header);
    encryptor[ending]();
    assert.throws(() => encryptor.update(data), { code: 'ERR_DESTROYED' });
    assert.throws(() => encryptor.final(), { code: 'ERR_DESTROYED' });
  }
});

test('results are plain arrays that own their buffers, and the input is left as it was', async () => {
  const input = Buffer.from(data);
  const encryptor = createEncryptor(key);
  const age = await ageEncrypt(key, input, cheap);
  for (const result of [
    encryptBytes(key, input),
    decryptBytes(key, file),
    encryptor.update(input),
    encryptor.final(),
    age,
    await ageDecrypt(key, age),
  ]) {
    assert.equal(result.constructor, Uint8Array);
    assert.equal(result.buffer.byteLength, result.length);
  }
  assert.deepEqual(input, Buffer.from(data));
});

test('wrong arguments are refused', async () => {
  for (const convert of [encryptBytes, decryptBytes]) {
    assert.throws(() => convert(key, 'text'), invalid);
    assert.throws(() => convert(key), invalid);
    assert.throws(() => convert(key.subarray(1), data), invalid);
    assert.throws(() => convert(key, data, { aad: key }), invalid);
  }
  assert.equal(encryptedSize(2 ** 52 - 1), 56 + 2 ** 52 - 1 + 2 ** 42);
  for (const length of [-1, 1.5, '1', 2 ** 52]) assert.throws(() => encryptedSize(length), invalid);
  for (const convert of [ageEncrypt, ageDecrypt]) {
    for (const args of [
      ['', data],
      [key, 5],
      [key],
      [key, data, { signal: 1 }],
      [key, data, { context: 'a' }],
    ]) {
      await assert.rejects(convert(...args), invalid);
    }
  }
  await assert.rejects(ageEncrypt(key, '\ud800', cheap), invalid);
  await assert.rejects(ageDecrypt(key, data, { lenient: 'yes' }), invalid);
});

test('ageEncrypt takes a string and gives armor as one, which ageDecrypt takes', async () => {
  const armored = await ageEncrypt('secret', 'größe ✓', { ...cheap, armor: true });
  assert.match(armored, /^-----BEGIN AGE ENCRYPTED FILE-----\n[\w+/=\n]+-----END .*-\n$/);
  assertBytes(await ageDecrypt('secret', armored), text('größe ✓'));
  const binaryAsText = Buffer.from(await ageEncrypt('secret', 'a', cheap)).toString();
  await assert.rejects(ageDecrypt('secret', binaryAsText), /binary age file that was read as text/);
});

test('ageEncrypt refuses at once to make armor that is too long for a string', async () => {
  await assert.rejects(ageEncrypt(key, new Uint8Array(2 ** 28 + 1), { armor: true }), {
    code: 'ERR_LIMIT',
    message: /ageEncryptStream/,
  });
});

test('ageEncrypt and ageDecrypt have read their data when they return, at any length', async () => {
  const short = data.slice();
  const encrypting = ageEncrypt(key, short, cheap);
  short.fill(0);
  assertBytes(await ageDecrypt(key, await encrypting), data);

  const long = random.bytes(5_000_000);
  const own = long.slice();
  const pending = ageEncrypt(key, own, cheap);
  structuredClone(0, { transfer: [own.buffer] });
  const file = await pending;
  const decrypting = ageDecrypt(key, file);
  file.fill(0);
  assertBytes(await decrypting, long);
});

test('a signal stops either direction with its reason', async () => {
  const age = await ageEncrypt(key, data, { workFactor: 10 });
  const reason = new Error('enough');
  for (const convert of [ageEncrypt, ageDecrypt]) {
    await assert.rejects(convert(key, age, { signal: AbortSignal.abort(reason) }), reason);
    const controller = new AbortController();
    const converting = convert(key, age, { signal: controller.signal });
    controller.abort(reason);
    await assert.rejects(converting, reason);
  }
});

test('without web streams these work, and the stream functions name them', async (t) => {
  const { TransformStream, AbortController } = globalThis;
  t.after(() => Object.assign(globalThis, { TransformStream, AbortController }));
  delete globalThis.TransformStream;
  delete globalThis.AbortController;
  assertBytes(decryptBytes(key, encryptBytes(key, data)), data);
  assertBytes(await ageDecrypt(key, await ageEncrypt(key, data, cheap)), data);
  for (const [stream, message] of [
    [encryptStream, /encryptBytes or createEncryptor/],
    [decryptStream, /decryptBytes or createDecryptor/],
    [ageEncryptStream, /ageEncrypt$/],
    [ageDecryptStream, /ageDecrypt$/],
  ]) {
    assert.throws(() => stream(key), { code: 'ERR_ENGINE_UNAVAILABLE', message });
  }
});

test("the manual's .pipe recipe gives the bytes, or the error", async () => {
  const piped = (bytes) =>
    Readable.from(split(bytes, () => 5000))
      .pipe(Duplex.fromWeb(decryptStream(key)))
      .toArray();
  assertBytes(concat(...(await piped(file))), data);
  await assert.rejects(piped(withBitFlipped(file, 0)), { code: 'ERR_AUTHENTICATION' });
  await assert.rejects(piped(file.subarray(0, -1)), { code: 'ERR_AUTHENTICATION' });
});
