// scrypt (RFC 7914). A line is the 16 words that Salsa20/8 takes, and a block is `2 * r` lines.

import { sha256 } from '@noble/hashes/sha2.js';
import { pbkdf2 } from './pbkdf2.js';
import { at, bytesOf, type KdfInputs, type Steps, swapIfBigEndian, wipeInSteps } from './steps.js';

const LINE = 16;
const LINES_PER_STEP = 1024;

export interface ScryptCosts {
  readonly N: number;
  readonly r: number;
  readonly p: number;
}

export function* scrypt({ N, r, p }: ScryptCosts, inputs: KdfInputs, key: Uint8Array): Steps {
  const block = 2 * r * LINE;
  // `V`, a spare block `T`, and `B`.
  const memory = new Int32Array((N + 1 + p) * block);
  const [t, b] = [N * block, memory.subarray((N + 1) * block)];
  const once = { hash: sha256, c: 1 };
  const mixesPerStep = Math.ceil(LINES_PER_STEP / (2 * r));

  /** Mixes `first` to `end` of the `2N` in ROMix (section 5), on the block at `x`. */
  function romix(x: number, first: number, end: number): void {
    for (let i = first; i < end; i++) {
      if (i < N) {
        if (i === 0) memory.copyWithin(0, x, x + block);
        blockMix(memory, i * block, i + 1 < N ? (i + 1) * block : x, r);
      } else {
        const j = memory[x + block - LINE] & (N - 1);
        xor(memory, x, j * block, t, block);
        blockMix(memory, t, x, r);
      }
    }
  }

  try {
    yield* at(0, pbkdf2(once, inputs, bytesOf(b)));
    swapIfBigEndian(b);
    for (let i = 0; i < p; i++) {
      for (let done = 0; done < 2 * N; done += mixesPerStep) {
        yield (i + done / (2 * N)) / p;
        romix(t + (1 + i) * block, done, Math.min(done + mixesPerStep, 2 * N));
      }
    }
    swapIfBigEndian(b);
    yield* at(1, pbkdf2(once, { password: inputs.password, salt: bytesOf(b) }, key));
  } finally {
    yield* wipeInSteps(memory);
  }
}

/** Four words a turn, so that more of the block's cache misses are under way at once. */
function xor(m: Int32Array, a: number, b: number, to: number, length: number): void {
  for (const end = to + length; to < end; a += 4, b += 4, to += 4) {
    m[to] = m[a] ^ m[b];
    m[to + 1] = m[a + 1] ^ m[b + 1];
    m[to + 2] = m[a + 2] ^ m[b + 2];
    m[to + 3] = m[a + 3] ^ m[b + 3];
  }
}

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/**
 * Section 4, from the block at `from` to the one at `to`, with the Salsa20/8 of section 3. The
 * cipher's own rounds work in the frame, and copying each line there would take as long again.
 */
// biome-ignore format: laid out as the matrix and its quarter rounds
function blockMix(m: Int32Array, from: number, to: number, r: number): void {
  let b = from + (2 * r - 1) * LINE;
  let y00 = m[b +  0], y01 = m[b +  1], y02 = m[b +  2], y03 = m[b +  3];
  let y04 = m[b +  4], y05 = m[b +  5], y06 = m[b +  6], y07 = m[b +  7];
  let y08 = m[b +  8], y09 = m[b +  9], y10 = m[b + 10], y11 = m[b + 11];
  let y12 = m[b + 12], y13 = m[b + 13], y14 = m[b + 14], y15 = m[b + 15];
  for (let i = 0; i < 2 * r; i++) {
    b = from + i * LINE;
    y00 ^= m[b +  0]; y01 ^= m[b +  1]; y02 ^= m[b +  2]; y03 ^= m[b +  3];
    y04 ^= m[b +  4]; y05 ^= m[b +  5]; y06 ^= m[b +  6]; y07 ^= m[b +  7];
    y08 ^= m[b +  8]; y09 ^= m[b +  9]; y10 ^= m[b + 10]; y11 ^= m[b + 11];
    y12 ^= m[b + 12]; y13 ^= m[b + 13]; y14 ^= m[b + 14]; y15 ^= m[b + 15];
    let x00 = y00, x01 = y01, x02 = y02, x03 = y03;
    let x04 = y04, x05 = y05, x06 = y06, x07 = y07;
    let x08 = y08, x09 = y09, x10 = y10, x11 = y11;
    let x12 = y12, x13 = y13, x14 = y14, x15 = y15;
    for (let round = 0; round < 8; round += 2) {
      // Columns
      x04 ^= rotate((x00 + x12) | 0,  7); x08 ^= rotate((x04 + x00) | 0,  9);
      x12 ^= rotate((x08 + x04) | 0, 13); x00 ^= rotate((x12 + x08) | 0, 18);
      x09 ^= rotate((x05 + x01) | 0,  7); x13 ^= rotate((x09 + x05) | 0,  9);
      x01 ^= rotate((x13 + x09) | 0, 13); x05 ^= rotate((x01 + x13) | 0, 18);
      x14 ^= rotate((x10 + x06) | 0,  7); x02 ^= rotate((x14 + x10) | 0,  9);
      x06 ^= rotate((x02 + x14) | 0, 13); x10 ^= rotate((x06 + x02) | 0, 18);
      x03 ^= rotate((x15 + x11) | 0,  7); x07 ^= rotate((x03 + x15) | 0,  9);
      x11 ^= rotate((x07 + x03) | 0, 13); x15 ^= rotate((x11 + x07) | 0, 18);
      // Rows
      x01 ^= rotate((x00 + x03) | 0,  7); x02 ^= rotate((x01 + x00) | 0,  9);
      x03 ^= rotate((x02 + x01) | 0, 13); x00 ^= rotate((x03 + x02) | 0, 18);
      x06 ^= rotate((x05 + x04) | 0,  7); x07 ^= rotate((x06 + x05) | 0,  9);
      x04 ^= rotate((x07 + x06) | 0, 13); x05 ^= rotate((x04 + x07) | 0, 18);
      x11 ^= rotate((x10 + x09) | 0,  7); x08 ^= rotate((x11 + x10) | 0,  9);
      x09 ^= rotate((x08 + x11) | 0, 13); x10 ^= rotate((x09 + x08) | 0, 18);
      x12 ^= rotate((x15 + x14) | 0,  7); x13 ^= rotate((x12 + x15) | 0,  9);
      x14 ^= rotate((x13 + x12) | 0, 13); x15 ^= rotate((x14 + x13) | 0, 18);
    }
    // The even lines come first, and then the odd ones.
    b = to + ((i >> 1) + (i & 1) * r) * LINE;
    m[b +  0] = y00 = (x00 + y00) | 0; m[b +  1] = y01 = (x01 + y01) | 0;
    m[b +  2] = y02 = (x02 + y02) | 0; m[b +  3] = y03 = (x03 + y03) | 0;
    m[b +  4] = y04 = (x04 + y04) | 0; m[b +  5] = y05 = (x05 + y05) | 0;
    m[b +  6] = y06 = (x06 + y06) | 0; m[b +  7] = y07 = (x07 + y07) | 0;
    m[b +  8] = y08 = (x08 + y08) | 0; m[b +  9] = y09 = (x09 + y09) | 0;
    m[b + 10] = y10 = (x10 + y10) | 0; m[b + 11] = y11 = (x11 + y11) | 0;
    m[b + 12] = y12 = (x12 + y12) | 0; m[b + 13] = y13 = (x13 + y13) | 0;
    m[b + 14] = y14 = (x14 + y14) | 0; m[b + 15] = y15 = (x15 + y15) | 0;
  }
}
