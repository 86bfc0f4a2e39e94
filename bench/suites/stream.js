// Cobblestone and age over 16 MiB in memory, beside one message through node:crypto.

import { createCipheriv, createDecipheriv } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ageEncryptStream } from 'fleetcipher/age';
import { createDecryptStream, createEncryptStream } from 'fleetcipher/node-stream';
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

/** The formats differ. test/engine/formats checks the bytes. @param {number} ours @param {number} theirs */
const agrees = (ours, theirs) => ours >= theirs && theirs === data.length;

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
  agrees,
});

/**
 * @param {import('node:stream').Transform} stream @param {Buffer} bytes
 * @param {number} size of each write @returns {Promise<number>} the output's length
 */
async function piped(stream, bytes, size) {
  let [at, length] = [0, 0];
  const source = new Readable({
    read() {
      const piece = bytes.subarray(at, at + size);
      at += size;
      this.push(piece.length > 0 ? piece : null);
    },
  });
  const sink = new Writable({
    write(part, _, done) {
      length += part.length;
      done();
    },
  });
  await pipeline(source, stream, sink);
  return length;
}

/** @param {Buffer} sealed @param {boolean} hasFloors */
function* nodeStreamRaces(sealed, hasFloors) {
  const nonce = random(12);
  const plain = Buffer.from(data);
  const cipher = () => createCipheriv('aes-256-gcm', key, nonce);
  const once = cipher();
  const ciphertext = Buffer.concat([once.update(plain), once.final()]);
  const decipher = () => createDecipheriv('aes-256-gcm', key, nonce).setAuthTag(once.getAuthTag());
  for (const { ours, ourInput, theirs, input } of [
    { ours: createEncryptStream, ourInput: plain, theirs: cipher, input: plain },
    { ours: createDecryptStream, ourInput: sealed, theirs: decipher, input: ciphertext },
  ]) {
    for (const size of [4 * KiB, 64 * KiB, MiB]) {
      const targets = size < 64 * KiB ? { floor: 0.55, goal: 1 } : { floor: 0.7, goal: 1.5 };
      const run = () => piped(theirs(), input, size);
      yield {
        name: `${ours.name}, writes of ${sizeName(size)}`,
        bytes: data.length,
        isAsync: true,
        run: () => piped(ours(key), ourInput, size),
        peers: [{ name: 'node:crypto', isAsync: true, run, agrees, ...(hasFloors && targets) }],
      };
    }
  }
}

/** @type {import('../worker.js').Suite} */
export default async function* ({ engine }) {
  if (engine !== 'native') return;
  /** @type {Uint8Array[]} */
  const parts = [];
  await through(encryptStream(key), data, MiB, parts);
  const sealed = Buffer.concat(parts);
  yield* nodeStreamRaces(sealed, engine === 'native');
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
