import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { once } from 'node:events';
import { Readable, Transform } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { test } from 'node:test';
import adapter from 'fleetcipher/compat/node-crypto';
import { seeded } from '../../support/bytes.js';

const random = seeded('node-crypto streams');
const [key, iv] = [32, 16].map(random.bytes);
const chunks = [0, 1, 70_000, 15, 33].map(random.bytes);
const source = () => Readable.from(chunks, { objectMode: false });

test('ciphers and hashes are Transform streams', () => {
  const objects = [
    adapter.createCipheriv('aes-256-cbc', key, iv),
    adapter.createDecipheriv('aes-256-cbc', key, iv),
    adapter.createHash('sha256').copy(),
    adapter.createHmac('sha256', key),
  ];
  for (const object of objects) assert.ok(object instanceof Transform && object.writable);
  assert.equal(adapter.createHash('md5', { highWaterMark: 7 }).writableHighWaterMark, 7);
});

for (const name of ['aes-256-gcm', 'aes-256-cbc', 'aes-256-ctr', 'chacha20']) {
  test(`${name} pipes to and from node:crypto`, async () => {
    for (const [writer, reader] of [
      [adapter, crypto],
      [crypto, adapter],
    ]) {
      const cipher = writer.createCipheriv(name, key, iv);
      const sealed = await source().pipe(cipher).toArray();
      const decipher = reader.createDecipheriv(name, key, iv);
      if (name.endsWith('gcm')) decipher.setAuthTag(cipher.getAuthTag());
      assert.deepEqual(await pipeline(sealed, decipher, buffer), Buffer.concat(chunks));
    }
  });
}

test("a forgery, bad padding or refused data is the stream's error", async () => {
  const forged = adapter.createDecipheriv('aes-256-gcm', key, iv).setAuthTag(iv);
  await assert.rejects(pipeline(source(), forged, buffer), /unable to authenticate data/);
  const unpadded = adapter.createDecipheriv('aes-256-cbc', key, iv);
  await assert.rejects(pipeline([key], unpadded, buffer), { code: 'ERR_OSSL_BAD_DECRYPT' });
  const wrapping = adapter.createCipheriv('aes256-wrap', key, iv.subarray(8));
  await assert.rejects(pipeline(['odd'], wrapping, buffer), /unsupported state/);
});

test("Node's idioms for hashing a stream give its results", async () => {
  const IDIOMS = [
    (hash) => text(source().pipe(hash).setEncoding('hex')),
    (hash) => hash.setEncoding('base64').end('cafe', 'hex').read(),
    (hash) => hash.update('first').end('café').read(),
    (hash) => pipeline(source(), hash).then(() => hash.digest('hex')),
    (hash) => buffer(source().pipe(hash)).then(() => hash.digest('hex')),
    (hash) => once(source().pipe(hash, { end: false }), 'unpipe').then(() => hash.digest('hex')),
    (hash) => Promise.all([hash.digest('hex'), buffer(hash.end())]),
  ];
  for (const idiom of IDIOMS) {
    for (const create of [(it) => it.createHash('sha1'), (it) => it.createHmac('sha1', key)]) {
      assert.deepEqual(await idiom(create(adapter)), await idiom(create(crypto)), `${idiom}`);
    }
  }
});

test('a destroyed stream has no key left to work with', () => {
  const cipher = adapter.createCipheriv('aes-256-ctr', key, iv).destroy();
  assert.throws(() => cipher.update('more'), /unsupported state/);
  const hash = adapter.createHash('sha256').destroy();
  assert.throws(() => hash.digest(), { code: 'ERR_CRYPTO_HASH_FINALIZED' });
});
