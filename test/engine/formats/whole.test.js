// Both formats without web streams, against the specification and another implementation.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ageDecrypt, ageEncrypt } from 'fleetcipher/age';
import {
  createDecryptor,
  createEncryptor,
  decryptBytes,
  encryptBytes,
  encryptedSize,
} from 'fleetcipher/stream';
import { load } from '../../oracles/index.js';
import { assertBytes, concat, seeded, withBitFlipped } from '../../support/bytes.js';
import { AGE, around, COBBLESTONE, referenceCobblestone, split } from '../../support/streams.js';

const { Decrypter, Encrypter } = await load('age-encryption');
const random = seeded('whole');

/** Each piece comes in one buffer, which is then overwritten. */
function inPieces(converter, bytes, longest) {
  const buffer = Buffer.alloc(longest);
  const parts = split(bytes, () => random.below(longest)).map((piece) => {
    buffer.fill(1).set(piece);
    return converter.update(buffer.subarray(0, piece.length));
  });
  return concat(...parts, converter.final());
}

test('Cobblestone is the same whole, in pieces and in the specification', () => {
  for (const length of [...around(COBBLESTONE.chunk, [0, 1, 2]), 150_000]) {
    const [key, data] = [random.bytes(length % 2 ? 16 : 32), random.bytes(length)];
    const options = { context: 'a name' };
    const longest = length < 2 ? 3 : 1 + Math.ceil(length / 2);
    const files = [
      encryptBytes(key, data, options),
      inPieces(createEncryptor(key, options), data, longest),
    ];
    for (const file of files) {
      assertBytes(file, referenceCobblestone(key, file.subarray(0, 24), 'a name').file(data));
      assert.equal(file.length, encryptedSize(length));
      assertBytes(decryptBytes(key, file, options), data);
      assertBytes(inPieces(createDecryptor(key, options), file, longest), data);
    }
  }
});

test('a bad chunk among good ones is named', () => {
  const key = random.bytes(32);
  const offset = COBBLESTONE.header + 2 * COBBLESTONE.sealed;
  const file = withBitFlipped(encryptBytes(key, random.bytes(70_000)), 8 * offset);
  const message = new RegExp(`offset ${offset} is bad`);
  assert.throws(() => decryptBytes(key, file), { code: 'ERR_AUTHENTICATION', message });
});

test('ageEncrypt and ageDecrypt agree with age-encryption', async () => {
  const [encrypter, decrypter] = [new Encrypter(), new Decrypter()];
  encrypter.setPassphrase('pässword');
  encrypter.setScryptWorkFactor(2);
  decrypter.addPassphrase('pässword');
  for (const length of [0, AGE.chunk, 3 * AGE.chunk + 1]) {
    const data = random.bytes(length);
    assertBytes(
      await decrypter.decrypt(await ageEncrypt('pässword', data, { workFactor: 2 })),
      data,
    );
    assertBytes(await ageDecrypt('pässword', await encrypter.encrypt(data)), data);
  }
});
