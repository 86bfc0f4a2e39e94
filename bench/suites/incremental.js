// A message in pieces of 64 KiB, against the same message in one call.

import { createCipheriv } from 'node:crypto';
import { aegis128l } from 'fleetcipher/aegis';
import { cbc, ctr, gcm } from 'fleetcipher/aes';
import { xchacha20poly1305 } from 'fleetcipher/chacha';
import { encryptor, unverifiedDecryptor } from 'fleetcipher/incremental';
import { alternating, KiB, MiB, random } from '../workload.js';

const PIECE = 64 * KiB;
const TARGET = { floor: 0.75, goal: 1 };

const CIPHERS = [
  { name: 'aes-256-gcm', factory: gcm, keyLength: 32 },
  { name: 'xchacha20poly1305', factory: xchacha20poly1305, keyLength: 32 },
  { name: 'aegis128l', factory: aegis128l, keyLength: 16 },
  { name: 'aes-256-ctr', factory: ctr, keyLength: 32 },
  { name: 'aes-256-cbc', factory: cbc, keyLength: 32 },
];

/** @param {Uint8Array} bytes */
const cut = (bytes) =>
  Array.from({ length: Math.ceil(bytes.length / PIECE) }, (_, i) =>
    bytes.subarray(i * PIECE, (i + 1) * PIECE),
  );

/**
 * Writes the result for each piece after the last, and returns their length.
 *
 * @param {Pick<import('fleetcipher/incremental').Encryptor, 'update'>} object
 * @param {Uint8Array[]} pieces @param {Uint8Array} output
 */
function feed(object, pieces, output) {
  let at = 0;
  for (const piece of pieces) at += object.update(piece, output.subarray(at)).length;
  return at;
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  const size = engine === 'js' ? MiB / 4 : 4 * MiB;
  const data = random(size);
  const pieces = cut(data);
  const output = new Uint8Array(size + 16);

  for (const { name, factory, keyLength } of CIPHERS) {
    const key = random(keyLength);
    const nonce = alternating(() => random(factory.nonceLength));
    const isAead = 'tagLength' in factory;
    const messages = alternating((turn) => {
      const sealed = factory(key, nonce(turn)).encrypt(data);
      const tag = isAead ? sealed.subarray(size) : null;
      return { sealed, tag, parts: cut(isAead ? sealed.subarray(0, size) : sealed) };
    });

    yield {
      name: `${name} encrypt, pieces of 64 KiB into output`,
      bytes: size,
      run(turn) {
        const encrypting = encryptor(factory, key, nonce(turn));
        const at = feed(encrypting, pieces, output);
        const { ciphertext, tag: last = ciphertext } = encrypting.final();
        output.set(last, at);
        return output.subarray(0, at + last.length);
      },
      peers: [
        {
          name: 'one call',
          run: (turn) => factory(key, nonce(turn)).encrypt(data, output),
          ...TARGET,
        },
      ],
    };
    yield {
      name: `${name} decrypt, pieces of 64 KiB into output`,
      bytes: size,
      run(turn) {
        const { parts, tag } = messages(turn);
        const decrypting = unverifiedDecryptor(factory, key, nonce(turn));
        const at = feed(decrypting, parts, output);
        output.set(decrypting.final(tag), at);
        return output.subarray(0, size);
      },
      peers: [
        {
          name: 'one call',
          run: (turn) => factory(key, nonce(turn)).decrypt(messages(turn).sealed, output),
          ...TARGET,
        },
      ],
    };

    if (factory !== gcm || engine !== 'native') continue;
    yield {
      name: `${name} encrypt, pieces of 64 KiB, allocating`,
      bytes: size,
      run(turn) {
        const encrypting = encryptor(gcm, key, nonce(turn));
        for (const piece of pieces) encrypting.update(piece);
        return encrypting.final().tag;
      },
      peers: [
        {
          name: 'one call',
          run: (turn) => gcm(key, nonce(turn)).encryptDetached(data).tag,
          ...TARGET,
        },
        {
          name: 'node:crypto',
          run(turn) {
            const cipher = createCipheriv('aes-256-gcm', key, nonce(turn));
            for (const piece of pieces) cipher.update(piece);
            cipher.final();
            return cipher.getAuthTag();
          },
        },
      ],
    };
  }
}
