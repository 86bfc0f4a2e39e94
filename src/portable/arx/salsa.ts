// Salsa20, and NaCl's secretbox (Bernstein, "Cryptography in NaCl").

import type { PortableCipher } from '../driver.js';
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
      let sum: number;
      // Columns
      sum = x00 + x12; x04 ^= (sum <<  7) | (sum >>> 25);
      sum = x04 + x00; x08 ^= (sum <<  9) | (sum >>> 23);
      sum = x08 + x04; x12 ^= (sum << 13) | (sum >>> 19);
      sum = x12 + x08; x00 ^= (sum << 18) | (sum >>> 14);

      sum = x05 + x01; x09 ^= (sum <<  7) | (sum >>> 25);
      sum = x09 + x05; x13 ^= (sum <<  9) | (sum >>> 23);
      sum = x13 + x09; x01 ^= (sum << 13) | (sum >>> 19);
      sum = x01 + x13; x05 ^= (sum << 18) | (sum >>> 14);

      sum = x10 + x06; x14 ^= (sum <<  7) | (sum >>> 25);
      sum = x14 + x10; x02 ^= (sum <<  9) | (sum >>> 23);
      sum = x02 + x14; x06 ^= (sum << 13) | (sum >>> 19);
      sum = x06 + x02; x10 ^= (sum << 18) | (sum >>> 14);

      sum = x15 + x11; x03 ^= (sum <<  7) | (sum >>> 25);
      sum = x03 + x15; x07 ^= (sum <<  9) | (sum >>> 23);
      sum = x07 + x03; x11 ^= (sum << 13) | (sum >>> 19);
      sum = x11 + x07; x15 ^= (sum << 18) | (sum >>> 14);

      // Rows
      sum = x00 + x03; x01 ^= (sum <<  7) | (sum >>> 25);
      sum = x01 + x00; x02 ^= (sum <<  9) | (sum >>> 23);
      sum = x02 + x01; x03 ^= (sum << 13) | (sum >>> 19);
      sum = x03 + x02; x00 ^= (sum << 18) | (sum >>> 14);

      sum = x05 + x04; x06 ^= (sum <<  7) | (sum >>> 25);
      sum = x06 + x05; x07 ^= (sum <<  9) | (sum >>> 23);
      sum = x07 + x06; x04 ^= (sum << 13) | (sum >>> 19);
      sum = x04 + x07; x05 ^= (sum << 18) | (sum >>> 14);

      sum = x10 + x09; x11 ^= (sum <<  7) | (sum >>> 25);
      sum = x11 + x10; x08 ^= (sum <<  9) | (sum >>> 23);
      sum = x08 + x11; x09 ^= (sum << 13) | (sum >>> 19);
      sum = x09 + x08; x10 ^= (sum << 18) | (sum >>> 14);

      sum = x15 + x14; x12 ^= (sum <<  7) | (sum >>> 25);
      sum = x12 + x15; x13 ^= (sum <<  9) | (sum >>> 23);
      sum = x13 + x12; x14 ^= (sum << 13) | (sum >>> 19);
      sum = x14 + x13; x15 ^= (sum << 18) | (sum >>> 14);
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
    if (++matrix[8] === 0) matrix[9]++;
  }
}

export const salsa: Core = {
  places: [0, 5, 10, 15, 1, 2, 3, 4, 11, 12, 13, 14, 6, 7, 8, 9],
  counterAt: 8,
  nonceAt: 6,
  xorBlocks,
};

export const salsaStream: PortableCipher = {
  keyBytes: STREAM_KEY_BYTES,
  stateBytes: STREAM_BYTES,
  setKey,
  start: (header) => start(salsa, header),
  xor: (at, length) => xor(salsa, at, length),
};

/** The first 32 bytes of keystream are the Poly1305 key, and the rest encrypts the message. */
export const secretbox: PortableCipher = {
  keyBytes: STREAM_KEY_BYTES,
  stateBytes: poly1305.STATE_END,
  setKey,
  start(header) {
    start(salsa, header);
    nextBlock(salsa, 32);
    poly1305.setKey(SPARE_AT);
  },
  encrypt(at, length) {
    xor(salsa, at, length);
    poly1305.update(at, length, false);
  },
  decrypt(at, length) {
    poly1305.update(at, length, false);
    xor(salsa, at, length);
  },
  finish: (at) => poly1305.finish(at),
};
