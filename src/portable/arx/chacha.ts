// ChaCha, and ChaCha20-Poly1305 (RFC 8439).

import { STATE_AT } from '../../engine/abi.js';
import type { PortableCipher } from '../driver.js';
import { doublesAt, setUint64 } from '../memory.js';
import * as poly1305 from '../poly1305.js';
import {
  type Core,
  matrix,
  nextBlock,
  SPARE_AT,
  STREAM_BYTES,
  STREAM_KEY_BYTES,
  setKey,
  start,
  words,
  xor,
} from './stream.js';

// biome-ignore format: laid out as the matrix and its quarter rounds
function xorBlocks(start: number, end: number, rounds: number): void {
  for (let at = start; at < end; at += 16) {
    let x00 = matrix[0], x01 = matrix[1], x02 = matrix[2], x03 = matrix[3];
    let x04 = matrix[4], x05 = matrix[5], x06 = matrix[6], x07 = matrix[7];
    let x08 = matrix[8], x09 = matrix[9], x10 = matrix[10], x11 = matrix[11];
    let x12 = matrix[12], x13 = matrix[13], x14 = matrix[14], x15 = matrix[15];
    for (let round = 0; round < rounds; round += 2) {
      let t: number;
      // Columns
      x00 += x04; t = x12 ^ x00; x12 = (t << 16) | (t >>> 16);
      x08 += x12; t = x04 ^ x08; x04 = (t << 12) | (t >>> 20);
      x00 += x04; t = x12 ^ x00; x12 = (t <<  8) | (t >>> 24);
      x08 += x12; t = x04 ^ x08; x04 = (t <<  7) | (t >>> 25);

      x01 += x05; t = x13 ^ x01; x13 = (t << 16) | (t >>> 16);
      x09 += x13; t = x05 ^ x09; x05 = (t << 12) | (t >>> 20);
      x01 += x05; t = x13 ^ x01; x13 = (t <<  8) | (t >>> 24);
      x09 += x13; t = x05 ^ x09; x05 = (t <<  7) | (t >>> 25);

      x02 += x06; t = x14 ^ x02; x14 = (t << 16) | (t >>> 16);
      x10 += x14; t = x06 ^ x10; x06 = (t << 12) | (t >>> 20);
      x02 += x06; t = x14 ^ x02; x14 = (t <<  8) | (t >>> 24);
      x10 += x14; t = x06 ^ x10; x06 = (t <<  7) | (t >>> 25);

      x03 += x07; t = x15 ^ x03; x15 = (t << 16) | (t >>> 16);
      x11 += x15; t = x07 ^ x11; x07 = (t << 12) | (t >>> 20);
      x03 += x07; t = x15 ^ x03; x15 = (t <<  8) | (t >>> 24);
      x11 += x15; t = x07 ^ x11; x07 = (t <<  7) | (t >>> 25);

      // Diagonals
      x00 += x05; t = x15 ^ x00; x15 = (t << 16) | (t >>> 16);
      x10 += x15; t = x05 ^ x10; x05 = (t << 12) | (t >>> 20);
      x00 += x05; t = x15 ^ x00; x15 = (t <<  8) | (t >>> 24);
      x10 += x15; t = x05 ^ x10; x05 = (t <<  7) | (t >>> 25);

      x01 += x06; t = x12 ^ x01; x12 = (t << 16) | (t >>> 16);
      x11 += x12; t = x06 ^ x11; x06 = (t << 12) | (t >>> 20);
      x01 += x06; t = x12 ^ x01; x12 = (t <<  8) | (t >>> 24);
      x11 += x12; t = x06 ^ x11; x06 = (t <<  7) | (t >>> 25);

      x02 += x07; t = x13 ^ x02; x13 = (t << 16) | (t >>> 16);
      x08 += x13; t = x07 ^ x08; x07 = (t << 12) | (t >>> 20);
      x02 += x07; t = x13 ^ x02; x13 = (t <<  8) | (t >>> 24);
      x08 += x13; t = x07 ^ x08; x07 = (t <<  7) | (t >>> 25);

      x03 += x04; t = x14 ^ x03; x14 = (t << 16) | (t >>> 16);
      x09 += x14; t = x04 ^ x09; x04 = (t << 12) | (t >>> 20);
      x03 += x04; t = x14 ^ x03; x14 = (t <<  8) | (t >>> 24);
      x09 += x14; t = x04 ^ x09; x04 = (t <<  7) | (t >>> 25);

      // Bitwise operators take a sum modulo 2^32, so it is enough to reduce the sums here.
      x00 |= 0; x01 |= 0; x02 |= 0; x03 |= 0; x08 |= 0; x09 |= 0; x10 |= 0; x11 |= 0;
    }
    words[at +  0] ^= x00 + matrix[ 0]; words[at +  1] ^= x01 + matrix[ 1];
    words[at +  2] ^= x02 + matrix[ 2]; words[at +  3] ^= x03 + matrix[ 3];
    words[at +  4] ^= x04 + matrix[ 4]; words[at +  5] ^= x05 + matrix[ 5];
    words[at +  6] ^= x06 + matrix[ 6]; words[at +  7] ^= x07 + matrix[ 7];
    words[at +  8] ^= x08 + matrix[ 8]; words[at +  9] ^= x09 + matrix[ 9];
    words[at + 10] ^= x10 + matrix[10]; words[at + 11] ^= x11 + matrix[11];
    words[at + 12] ^= x12 + matrix[12]; words[at + 13] ^= x13 + matrix[13];
    words[at + 14] ^= x14 + matrix[14]; words[at + 15] ^= x15 + matrix[15];
    // The counter is no secret.
    if (++matrix[12] === 0) matrix[13]++;
  }
}

export const chacha: Core = {
  places: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
  counterAt: 12,
  nonceAt: 14,
  xorBlocks,
};

export const chachaStream: PortableCipher = {
  keyBytes: STREAM_KEY_BYTES,
  stateBytes: STREAM_BYTES,
  setKey,
  start: (header) => start(chacha, header),
  xor: (at, length) => xor(chacha, at, length),
};

/** The bytes of associated data and of ciphertext so far. */
const lengths = /* @__PURE__ */ doublesAt(STATE_AT + poly1305.STATE_END, 2);

function authenticate(at: number, length: number): void {
  lengths[1] += length;
  poly1305.update(at, length, true);
}

/** RFC 8439, section 2.8. */
export const chachaPoly1305: PortableCipher = {
  keyBytes: STREAM_KEY_BYTES,
  stateBytes: poly1305.STATE_END + 16,
  setKey,
  start(header) {
    start(chacha, header);
    nextBlock(chacha, 0);
    poly1305.setKey(SPARE_AT);
    lengths[0] = lengths[1] = 0;
  },
  absorb(at, length) {
    lengths[0] += length;
    poly1305.update(at, length, true);
  },
  authenticate,
  encrypt(at, length) {
    xor(chacha, at, length);
    authenticate(at, length);
  },
  decrypt(at, length) {
    authenticate(at, length);
    xor(chacha, at, length);
  },
  finish(at) {
    setUint64(at, lengths[0]);
    setUint64(at + 8, lengths[1]);
    poly1305.update(at, 16, true);
    poly1305.finish(at);
  },
  xor: (at, length) => xor(chacha, at, length),
};
