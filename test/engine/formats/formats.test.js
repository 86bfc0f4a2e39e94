// What depends on the engine: the bytes of each format. The rest is in test/host/formats.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ageDecryptStream, ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream, openEncrypted } from 'fleetcipher/stream';
import { load } from '../../oracles/index.js';
import { assertBytes, range, seeded, withBitFlipped } from '../../support/bytes.js';
import {
  AGE,
  around,
  attempt,
  COBBLESTONE,
  referenceCobblestone,
  through,
} from '../../support/streams.js';

const { Decrypter, Encrypter } = await load('age-encryption');
const random = seeded('formats');
const fixture = (name) => readFileSync(new URL(`../../fixtures/formats/${name}`, import.meta.url));

test('the files that the first release wrote still open', async () => {
  const plaintext = (length) => Uint8Array.from(range(0, length), (i) => i % 251);
  const key = (length) => Uint8Array.from(range(0, length));
  const passphrase = 'correct horse battery stäple';
  for (const [name, stream, length] of [
    ['cobblestone-128.enc', decryptStream(key(16)), 16384],
    ['cobblestone-256.enc', decryptStream(key(32), { context: 'fixture ✓' }), 17000],
    ['binary.age', ageDecryptStream(passphrase), 66000],
    ['armored.age', ageDecryptStream(passphrase), 1000],
  ]) {
    assertBytes(await through(stream, fixture(name)), plaintext(length), name);
  }
});

for (const keyLength of [16, 32]) {
  test(`Cobblestone-${8 * keyLength} is the specification's, in both directions`, async () => {
    const key = random.bytes(keyLength);
    for (const length of [...around(COBBLESTONE.chunk, [0, 1, 4]), 400_000]) {
      const plaintext = random.bytes(length);
      const context = random.bytes(length % 300);
      const file = await through(encryptStream(key, { context }), plaintext);
      const expected = referenceCobblestone(key, file.subarray(0, 24), context).file(plaintext);
      assertBytes(file, expected, `${length} bytes encrypted`);
      assertBytes(await through(decryptStream(key, { context }), file), plaintext, `${length}`);
    }
  });
}

test('age files agree with age-encryption, in both directions', async () => {
  const [encrypter, decrypter] = [new Encrypter(), new Decrypter()];
  encrypter.setPassphrase('pässword');
  encrypter.setScryptWorkFactor(2);
  decrypter.addPassphrase('pässword');
  for (const length of [...around(AGE.chunk, [0, 1]), 500_000]) {
    const plaintext = random.bytes(length);
    const ours = await through(ageEncryptStream('pässword', { workFactor: 2 }), plaintext);
    assertBytes(await decrypter.decrypt(ours), plaintext, `ours, ${length} bytes`);
    const theirs = await encrypter.encrypt(plaintext);
    assertBytes(
      await through(ageDecryptStream('pässword'), theirs),
      plaintext,
      `theirs, ${length}`,
    );
  }
});

test('a bad chunk inside a batch is named, and nothing from it on is released', async () => {
  const key = random.bytes(32);
  const plaintext = random.bytes(4 * COBBLESTONE.chunk);
  const file = await through(encryptStream(key), plaintext);
  const offset = COBBLESTONE.header + 2 * COBBLESTONE.sealed;
  const { output, error } = await attempt(decryptStream(key), withBitFlipped(file, 8 * offset + 9));
  assert.match(error.message, new RegExp(`chunk at offset ${offset} is bad`));
  assertBytes(output, plaintext.subarray(0, 2 * COBBLESTONE.chunk));
});

test('the chunk counter carries past 32 bits and reaches 2^38 - 1, but not 2^38', async () => {
  const key = random.bytes(16);
  const { header, chunk } = referenceCobblestone(key, random.bytes(24));
  const plaintextOf = (number, length) => seeded(number).bytes(length);
  /** A file whose final chunk has this number and 5 bytes, made as it is read. */
  const virtualFile = (final) => ({
    size: header.length + final * COBBLESTONE.sealed + 21,
    read(offset) {
      if (offset === 0) return header;
      const number = (offset - header.length) / COBBLESTONE.sealed;
      return chunk(number, plaintextOf(number, number === final ? 5 : COBBLESTONE.chunk));
    },
  });

  const file = await openEncrypted(key, virtualFile(2 ** 38 - 1));
  assert.equal(file.size, 2 ** 52 - COBBLESTONE.chunk + 5);
  const across = await file.read(2 ** 32 * COBBLESTONE.chunk - 3, 6);
  assertBytes(across.subarray(0, 3), plaintextOf(2 ** 32 - 1, COBBLESTONE.chunk).subarray(-3));
  assertBytes(across.subarray(3), plaintextOf(2 ** 32, 3));
  await assert.rejects(openEncrypted(key, virtualFile(2 ** 38)), { code: 'ERR_LIMIT' });
});
