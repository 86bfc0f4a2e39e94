// What the functions of streams and files take: keys, keyrings, and nothing that they would ignore.

import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import * as age from 'fleetcipher/age';
import { decryptFile, encryptFile } from 'fleetcipher/file';
import { keyring } from 'fleetcipher/keyring';
import * as nodeStream from 'fleetcipher/node-stream';
import * as stream from 'fleetcipher/stream';
import { assertBytes, concat, seeded } from '../../support/bytes.js';
import { scratch } from '../../support/command.js';
import { referenceCobblestone, through } from '../../support/streams.js';

const random = seeded('keys of streams');
const [old, key] = [random.bytes(32), random.bytes(32)];
const data = random.bytes(40_000);
const sealedUnder = (secret) => referenceCobblestone(secret, random.bytes(24)).file(data);
const refused = (message) => ({ code: 'ERR_INVALID_ARGUMENT', message });

const inPieces = (converter, bytes) => concat(converter.update(bytes), converter.final());
async function onDisk(t, convert, secret, bytes) {
  const { path, read } = scratch(t, { from: bytes });
  await convert(path('from'), path('to'), { key: secret });
  return read('to');
}
const writers = (t) => [
  async (secret) => stream.encryptBytes(secret, data),
  async (secret) => inPieces(stream.createEncryptor(secret), data),
  async (secret) => through(stream.encryptStream(secret), data),
  async (secret) => buffer(nodeStream.createEncryptStream(secret).end(data)),
  (secret) => onDisk(t, encryptFile, secret, data),
];
const readers = (t) => [
  async (secret, file) => stream.decryptBytes(secret, file),
  async (secret, file) => inPieces(stream.createDecryptor(secret), file),
  async (secret, file) => through(stream.decryptStream(secret), file),
  async (secret, file) => (await stream.openEncrypted(secret, new Blob([file]))).read(0, 2 ** 20),
  async (secret, file) => buffer(nodeStream.createDecryptStream(secret).end(file)),
  (secret, file) => onDisk(t, decryptFile, secret, file),
];

test('a ring writes under its current key, and reads under any', async (t) => {
  const ring = keyring({ 0: old, 7: key }, { current: 7 });
  for (const write of writers(t)) assertBytes(stream.decryptBytes(key, await write(ring)), data);
  for (const read of readers(t)) {
    for (const secret of [old, key]) assertBytes(await read(ring, sealedUnder(secret)), data);
    await assert.rejects(read(ring, sealedUnder(random.bytes(32))), {
      code: 'ERR_AUTHENTICATION',
      message: /2 keys were tried/,
    });
  }
});

test('an opened file tells which key of a ring it is under', async () => {
  const ring = createRequire(import.meta.url)('fleetcipher/keyring').keyring(
    { 0: old, 7: key },
    { current: 7 },
  );
  const idOf = async (secret, under) =>
    (await stream.openEncrypted(secret, new Blob([sealedUnder(under)]))).keyId;
  assert.deepEqual(
    [await idOf(ring, old), await idOf(ring, key), await idOf(key, key)],
    [0, 7, undefined],
  );
});

test('a message that has begun outlives its ring, and no other begins', async (t) => {
  const ring = keyring({ 1: key });
  const [encryptor, decryptor] = [stream.createEncryptor(ring), stream.createDecryptor(ring)];
  ring.destroy();
  assertBytes(stream.decryptBytes(key, inPieces(encryptor, data)), data);
  assertBytes(inPieces(decryptor, sealedUnder(key)), data);
  for (const call of [...writers(t), ...readers(t)]) {
    await assert.rejects(call(ring, sealedUnder(key)), { code: 'ERR_DESTROYED' });
  }
});

test('a key of zeros or of words opens what was stored, and encrypts nothing', async (t) => {
  const words = 'this-is-my-very-long-secret-for-the-cookies';
  for (const [secret, bytes, message] of [
    [new Uint8Array(16), new Uint8Array(16), /only zeros/],
    [new Uint8Array(32), new Uint8Array(32), /only zeros/],
    [keyring({ 1: new Uint8Array(32) }), new Uint8Array(32), /only zeros/],
    [keyring({ 1: words }), Buffer.from(words, 'base64url'), /reads as words/],
  ]) {
    for (const write of writers(t)) await assert.rejects(write(secret), refused(message));
    for (const read of readers(t)) assertBytes(await read(secret, sealedUnder(bytes)), data);
  }
  await assert.rejects(age.ageEncrypt(new Uint8Array(8), data), refused(/only zeros/));
});

test('surplus arguments and unknown options are refused', async () => {
  const blob = new Blob([sealedUnder(key)]);
  for (const [call, ...args] of [
    [stream.encryptStream, key],
    [stream.decryptStream, key],
    [stream.createEncryptor, key],
    [stream.createDecryptor, key],
    [stream.encryptBytes, key, data],
    [stream.decryptBytes, key, data],
    [stream.openEncrypted, key, blob],
    [nodeStream.createEncryptStream, key],
    [nodeStream.createDecryptStream, key],
    [nodeStream.createAgeEncryptStream, 'secret'],
    [nodeStream.createAgeDecryptStream, 'secret'],
    [age.ageEncryptStream, 'secret'],
    [age.ageDecryptStream, 'secret'],
    [age.ageEncrypt, 'secret', data],
    [age.ageDecrypt, 'secret', data],
  ]) {
    await assert.rejects(async () => call(...args, null, { context: 'a' }), refused(/too many/));
    const advice = args[0] === key ? /use "context"/ : /not an option/;
    await assert.rejects(async () => call(...args, { aad: data }), refused(advice));
  }
  const file = await stream.openEncrypted(key, blob);
  await assert.rejects(file.read(0, 1, new Uint8Array(1)), refused(/too many/));
});

test('final takes no data, and the message goes on after that refusal', () => {
  const encryptor = stream.createEncryptor(key);
  assert.throws(() => encryptor.final(data), refused(/after update/));
  assert.throws(() => encryptor.update(data, data), refused(/once for each piece/));
  const parts = [data.subarray(0, 9), data.subarray(9)].map(encryptor.update);
  assertBytes(stream.decryptBytes(key, concat(...parts, encryptor.final())), data);
  assert.deepEqual([0, 1].map(stream.encryptedSize), [72, 73]);
});
