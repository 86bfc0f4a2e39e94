// One long stream, encrypted by one process and decrypted by another. node:crypto also opens some of
// its chunks, the last whole one among them, since both directions could be wrong in the same way.

import { fork } from 'node:child_process';
import { createDecipheriv, createHmac, hkdfSync, scryptSync } from 'node:crypto';
import { once } from 'node:events';
import { MIB, MOST_SLOWDOWN, mib } from './meters.js';
import { isPattern } from './pattern.js';
import { ENDS, marker, program, secret } from './stream-ends.js';

const MOST_MEMORY = 150 * MIB;
const MOST_GROWTH = 32 * MIB;
const SAMPLES = 16;
const TAG_BYTES = 16;

/** @param {any} name @param {Buffer} key @param {Buffer} nonce @param {Buffer} sealed */
function open(name, key, nonce, sealed) {
  const decipher = /** @type {import('node:crypto').DecipherGCM} */ (
    createDecipheriv(name, key, nonce)
  );
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(0, -TAG_BYTES)), decipher.final()]);
}

/**
 * @typedef {object} Format
 * @property {number} headerBytes
 * @property {number} chunkBytes
 * @property {(header: Buffer, index: number, sealed: Buffer) => Buffer} openChunk
 */

/** @type {Record<string, Format>} */
const FORMATS = {
  cobblestone: {
    headerBytes: 56,
    chunkBytes: 16384,
    openChunk(header, index, sealed) {
      // The first block of HKDF-Expand holds the key and the base nonce.
      const label = 'c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0';
      const hmac = createHmac('sha512', secret).update(label).update(header.subarray(0, 24));
      const derived = hmac.update('\x01').digest();
      const nonce = derived.subarray(32, 44);
      nonce.writeBigUInt64BE(nonce.readBigUInt64BE(4) ^ BigInt(index), 4);
      return open('aes-256-gcm', derived.subarray(0, 32), nonce, sealed);
    },
  },
  age: {
    headerBytes: 150 + 16,
    chunkBytes: 65536,
    openChunk(header, index, sealed) {
      const [, stanza, body] = header.toString('latin1').split('\n');
      const salt = Buffer.from(stanza.split(' ')[2], 'base64');
      const labelled = Buffer.concat([Buffer.from('age-encryption.org/v1/scrypt'), salt]);
      const wrapKey = scryptSync(secret, labelled, 32, { N: 2 ** 10 });
      const nonce = Buffer.alloc(12);
      const fileKey = open('chacha20-poly1305', wrapKey, nonce, Buffer.from(body, 'base64'));
      const key = Buffer.from(hkdfSync('sha256', fileKey, header.subarray(-16), 'payload', 32));
      nonce.writeUIntBE(index, 5, 6);
      return open('chacha20-poly1305', key, nonce, sealed);
    },
  },
};

/** @param {(bytes: Uint8Array, at: number) => void} look */
function tap(look) {
  let at = 0;
  return new TransformStream({
    transform(bytes, controller) {
      look(bytes, at);
      at += bytes.length;
      controller.enqueue(bytes);
    },
  });
}

/** @type {Uint8Array[]} */
const kept = [];
/** What the controls do to the decrypted bytes. @type {Record<string, Parameters<typeof tap>[0]>} */
const FAULTS = {
  'a byte that changes': (bytes, at) => at > 16 * MIB && bytes.fill(0, 0, 1),
  'output that is kept': (bytes) => kept.push(bytes, bytes.slice()),
};

/** @type {import('./meters.js').Part} */
export default {
  subjects: Object.keys(FORMATS),
  controls: { 'a byte that changes': 'right bytes', 'output that is kept': 'bounded memory' },
  async run(name, length) {
    const format = name in FORMATS ? name : 'age';
    const { headerBytes, chunkBytes, openChunk } = FORMATS[format];
    const lastWhole = Math.ceil(length / chunkBytes) - 2;
    const header = { start: 0, bytes: Buffer.alloc(headerBytes) };
    const samples = Array.from({ length: SAMPLES }, (_, i) => {
      const index = Math.round((i * lastWhole) / (SAMPLES - 1));
      const start = headerBytes + index * (chunkBytes + TAG_BYTES);
      return { index, start, bytes: Buffer.alloc(chunkBytes + TAG_BYTES) };
    });
    const sampler = tap((ciphertext, at) => {
      for (const { start, bytes } of [header, ...samples]) {
        const part = ciphertext.subarray(
          Math.max(start - at, 0),
          Math.max(start + bytes.length - at, 0),
        );
        if (part.length > 0) bytes.set(part, Math.max(at - start, 0));
      }
    });

    const encrypter = fork(program, [format, String(length)], {
      stdio: ['ignore', 'pipe', 2, 'ipc'],
    });
    const itsMarks = once(encrypter, 'message');
    const pipe = /** @type {import('node:stream').Readable} */ (encrypter.stdout)[
      Symbol.asyncIterator
    ]();
    const output = new ReadableStream({
      async pull(controller) {
        const { value } = await pipe.next();
        if (value) controller.enqueue(value);
        else controller.close();
      },
    })
      .pipeThrough(sampler)
      .pipeThrough(ENDS[format].decrypting())
      .pipeThrough(tap(FAULTS[name] ?? (() => {})));

    const { marks, mark } = marker(length);
    let received = 0;
    let isRight = true;
    for await (const bytes of output) {
      isRight &&= isPattern(bytes, received);
      received += bytes.length;
      mark(received);
    }
    const areSamplesRight = samples.every(({ index, bytes }) =>
      isPattern(openChunk(header.bytes, index, bytes), index * chunkBytes),
    );

    const ends = [judge('encrypting', (await itsMarks)[0]), judge('decrypting', marks)];
    return {
      holds: {
        'right bytes': isRight && received === length && areSamplesRight,
        'linear time': ends.every(({ isLinear }) => isLinear),
        'bounded memory': ends.every(({ isBounded }) => isBounded),
      },
      figures: ends.map(({ figures }) => figures).join('; '),
    };
  },
};

/** @param {string} name @param {import('./stream-ends.js').Marks} marks */
function judge(name, [start, first, , third, end]) {
  const slowdown = (end.time - third.time) / (first.time - start.time);
  return {
    isLinear: slowdown < MOST_SLOWDOWN,
    isBounded: end.peak < MOST_MEMORY && end.peak - first.peak < MOST_GROWTH,
    figures: `${name} ${(end.time - start.time).toFixed(1)} s, the last quarter ${slowdown.toFixed(2)} times the first, peak ${mib(first.peak)} then ${mib(end.peak)}`,
  };
}
