// One long message, encrypted and decrypted in place by one synchronous call each.

import { createCipheriv, createHash } from 'node:crypto';
import { library } from '../support/ciphers.js';
import { MIB, MOST_SLOWDOWN, mib, peakMemory, seconds } from './meters.js';
import { isPattern, pieces } from './pattern.js';

const MOST_EXTRA_MEMORY = 16 * MIB;
const TAG_BYTES = 16;

const [{ chacha20poly1305 }, { gcm }, { aegis128l }, { sha256 }] = await Promise.all(
  ['chacha', 'aes', 'aegis', 'hash'].map(library),
);

/**
 * @typedef {object} Subject
 * @property {(buffer: Uint8Array, length: number) => Uint8Array} roundTrip gives the tag
 * @property {(length: number) => Buffer} [expected] the tag by node:crypto
 */

/** @param {any} factory @param {number} keyLength @param {any} [nodeName] @returns {Subject} */
function aead(factory, keyLength, nodeName) {
  const [key, nonce] = [Buffer.alloc(keyLength, 1), Buffer.alloc(factory.nonceLength, 2)];
  /** @param {number} length */
  function expected(length) {
    const cipher = /** @type {import('node:crypto').CipherGCM} */ (
      createCipheriv(nodeName, key, nonce)
    );
    for (const { bytes } of pieces(length)) cipher.update(bytes);
    cipher.final();
    return cipher.getAuthTag();
  }
  return {
    // Decryption checks the tag against the buffer, so the right tag means the right ciphertext.
    roundTrip(buffer, length) {
      const sealed = factory(key, nonce).encrypt(buffer.subarray(0, length), buffer);
      const tag = sealed.slice(length);
      factory(key, nonce).decrypt(sealed, buffer);
      return tag;
    },
    expected: nodeName && expected,
  };
}

const chacha = aead(chacha20poly1305, 32, 'chacha20-poly1305');

/** @type {Record<string, Subject>} */
const SUBJECTS = {
  gcm: aead(gcm, 32, 'aes-256-gcm'),
  chacha20poly1305: chacha,
  aegis128l: aead(aegis128l, 16),
  sha256: {
    roundTrip: (buffer, length) => sha256(buffer.subarray(0, length)),
    expected(length) {
      const hash = createHash('sha256');
      for (const { bytes } of pieces(length)) hash.update(bytes);
      return hash.digest();
    },
  },
};

/** @type {Record<string, Subject['roundTrip']>} */
const FAULTS = {
  'a length that wraps': (buffer, length) => chacha.roundTrip(buffer, length % (16 * MIB)),
  'a copy of the input': (buffer, length) => chacha.roundTrip(buffer.slice(), length),
  'a quadratic cost'(buffer, length) {
    for (let end = 0; end < length; end += 2 * MIB) sha256(buffer.subarray(0, end));
    return chacha.roundTrip(buffer, length);
  },
};

/** @type {import('./meters.js').Part} */
export default {
  subjects: Object.keys(SUBJECTS),
  controls: {
    'a length that wraps': 'right bytes',
    'a copy of the input': 'bounded memory',
    'a quadratic cost': 'linear time',
  },
  async run(name, length) {
    const { roundTrip, expected } = SUBJECTS[name] ?? { ...chacha, roundTrip: FAULTS[name] };
    const buffer = new Uint8Array(length + TAG_BYTES);
    for (const { at, bytes } of pieces(length)) buffer.set(bytes, at);

    /** @param {number} size */
    function timed(size) {
      // The tag of a shorter message lands on plaintext.
      const covered = buffer.slice(size, size + TAG_BYTES);
      const start = seconds();
      const tag = Buffer.from(roundTrip(buffer.subarray(0, size + TAG_BYTES), size));
      const time = seconds() - start;
      buffer.set(covered, size);
      return { tag, time, timePerByte: time / size };
    }

    // Compiled code is no part of a call's memory or time.
    timed(Math.min(MIB, length));
    const before = peakMemory();
    const [short, whole] = [Math.floor(length / 16), length].map(timed);
    const extra = peakMemory() - before;
    const slowdown = whole.timePerByte / short.timePerByte;
    return {
      holds: {
        'right bytes':
          isPattern(buffer.subarray(0, length)) && (expected?.(length).equals(whole.tag) ?? true),
        'linear time': slowdown < MOST_SLOWDOWN,
        'bounded memory': extra < MOST_EXTRA_MEMORY,
      },
      figures: `${whole.time.toFixed(1)} s, ${slowdown.toFixed(2)} times a sixteenth's cost per byte, ${mib(extra)} extra`,
      tag: whole.tag.toString('hex'),
    };
  },
};
