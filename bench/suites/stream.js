// Cobblestone and age over 16 MiB in memory, beside one message through node:crypto.

import { createCipheriv } from 'node:crypto';
import { ageEncryptStream } from 'fleetcipher/age';
import { decryptStream, encryptStream } from 'fleetcipher/stream';
import { KiB, MiB, random, sizeName } from '../workload.js';

const key = random(32);
const data = random(16 * MiB);

/**
 * @param {TransformStream} stream @param {Uint8Array} bytes @param {number} size of each write
 * @param {Uint8Array[]} [parts] gets the output @returns {Promise<number>} the output's length
 */
async function through({ readable, writable }, bytes, size, parts) {
  let length = 0;
  const write = (/** @type {Uint8Array} */ part) => {
    length += part.length;
    parts?.push(part);
  };
  const reading = readable.pipeTo(new WritableStream({ write }));
  const writer = writable.getWriter();
  for (let at = 0; at < bytes.length; at += size) await writer.write(bytes.subarray(at, at + size));
  await Promise.all([writer.close(), reading]);
  return length;
}

/** @param {any} name @param {number} size @returns {import('../measure.js').Peer} */
const nodeCrypto = (name, size) => ({
  name: 'node:crypto',
  isAsync: true,
  run() {
    const cipher = createCipheriv(name, key, random(12));
    /** @type {Transformer} */
    const transformer = {
      transform: (piece, controller) => controller.enqueue(cipher.update(piece)),
    };
    return through(new TransformStream(transformer), data, size);
  },
  // The formats differ. test/engine/formats checks the bytes.
  agrees: (ours, theirs) => ours >= theirs && theirs === data.length,
});

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine, isCapped }) {
  if (isCapped || engine === 'js') return;
  /** @type {Uint8Array[]} */
  const parts = [];
  await through(encryptStream(key), data, MiB, parts);
  const sealed = Buffer.concat(parts);
  const age = (/** @type {boolean} */ armor) => ageEncryptStream(key, { workFactor: 1, armor });

  /** @type {[string, () => TransformStream, Uint8Array, string, number[]][]} */
  const rows = [
    ['encryptStream', () => encryptStream(key), data, 'aes-256-gcm', [4 * KiB, 64 * KiB, MiB]],
    ['decryptStream', () => decryptStream(key), sealed, 'aes-256-gcm', [64 * KiB, MiB]],
    ['ageEncryptStream', () => age(false), data, 'chacha20-poly1305', [64 * KiB, MiB]],
    ['ageEncryptStream with armor', () => age(true), data, 'chacha20-poly1305', [64 * KiB]],
  ];
  for (const [name, stream, input, cipher, sizes] of rows) {
    for (const size of sizes) {
      yield {
        name: `${name}, writes of ${sizeName(size)}`,
        bytes: data.length,
        isAsync: true,
        run: () => through(stream(), input, size),
        peers: [nodeCrypto(cipher, size)],
      };
    }
  }
}
