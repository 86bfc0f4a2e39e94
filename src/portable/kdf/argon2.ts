// Argon2d, Argon2i and Argon2id (RFC 9106), in version 0x13 and the older 0x10.

import { blake2b } from '@noble/hashes/blake2.js';
import { BLOCK, compress, wipeScratch } from './blamka.js';
import { at, bytesOf, type KdfInputs, type Steps, swapIfBigEndian, wipeInSteps } from './steps.js';

const TYPES = { argon2d: 0, argon2i: 1, argon2id: 2 };
const SLICES = 4;
/** The values of `J_1 || J_2` in one block. */
const ADDRESSES = 128;
const BLOCKS_PER_STEP = 32;

export interface Argon2Costs {
  readonly name: keyof typeof TYPES;
  readonly t: number;
  readonly m: number;
  readonly p: number;
  readonly version: number;
}

/** One lane's share of one slice of one pass. */
interface Segment {
  readonly pass: number;
  readonly slice: number;
  readonly lane: number;
}

export function* argon2(costs: Argon2Costs, inputs: KdfInputs, key: Uint8Array): Steps {
  const matrix = new Matrix(costs);
  const { memory, length, columns } = matrix;
  const h0 = initialHash(costs, inputs, key.length);
  try {
    for (let lane = 0; lane < costs.p; lane++) {
      for (const column of [0, 1]) {
        const block = matrix.block(lane, column);
        yield* at(0, longHash([h0, le32(column), le32(lane)], bytesOf(block)));
        swapIfBigEndian(block);
      }
    }

    const segments = costs.t * SLICES * costs.p;
    for (let done = 0; done < segments; done++) {
      const slices = Math.floor(done / costs.p);
      const segment = {
        pass: Math.floor(slices / SLICES),
        slice: slices % SLICES,
        lane: done % costs.p,
      };
      for (let index = slices === 0 ? 2 : 0; index < length; index += BLOCKS_PER_STEP) {
        matrix.fill(segment, index, Math.min(index + BLOCKS_PER_STEP, length));
        yield (done + index / length) / segments;
      }
    }

    const c = matrix.block(0, columns - 1);
    for (let lane = 1; lane < costs.p; lane++) {
      const last = matrix.block(lane, columns - 1);
      for (let i = 0; i < BLOCK; i++) c[i] ^= last[i];
    }
    swapIfBigEndian(c);
    yield* at(1, longHash([bytesOf(c)], key));
  } finally {
    h0.fill(0);
    yield* wipeInSteps(memory);
  }
}

/** The blocks `B[lane][column]`, and three more for making addresses. */
class Matrix {
  readonly memory: Int32Array;
  /** The blocks in a segment. */
  readonly length: number;
  /** `q`. */
  readonly columns: number;
  private readonly costs: Argon2Costs;
  /** Where the three are: one of zeros, `Z` with its counter, and the addresses. */
  private readonly zero: number;

  constructor(costs: Argon2Costs) {
    this.costs = costs;
    this.length = Math.floor(costs.m / (SLICES * costs.p));
    this.columns = SLICES * this.length;
    this.zero = this.offset(costs.p, 0);
    this.memory = new Int32Array(this.zero + 3 * BLOCK);
  }

  block(lane: number, column: number): Int32Array {
    return this.memory.subarray(this.offset(lane, column), this.offset(lane, column + 1));
  }

  /** Computes the blocks of `segment` from index `first` to `end`. Calls must come in order. */
  fill(segment: Segment, first: number, end: number): void {
    const { memory, costs, columns } = this;
    const { pass, slice, lane } = segment;
    const isIndependent =
      costs.name === 'argon2i' || (costs.name === 'argon2id' && pass === 0 && slice < SLICES / 2);
    const start = pass === 0 && slice === 0 ? 2 : 0;
    const addresses = this.zero + 2 * BLOCK;
    for (let index = first; index < end; index++) {
      const column = slice * this.length + index;
      const previous = this.offset(lane, (column + columns - 1) % columns);
      if (isIndependent && (index === start || index % ADDRESSES === 0)) {
        this.makeAddresses(segment, index, addresses);
      }
      const j = isIndependent ? addresses + 2 * (index % ADDRESSES) : previous;
      const reference = this.reference(segment, index, memory[j] >>> 0, memory[j + 1] >>> 0);
      const keepsOld = pass > 0 && costs.version === 0x13;
      compress(memory, previous, reference, this.offset(lane, column), keepsOld);
    }
    wipeScratch();
  }

  private offset(lane: number, column: number): number {
    // As an integer, or else every index that is made from it is a double.
    return ((lane * this.columns + column) * BLOCK) | 0;
  }

  /** Section 3.4.1.2: the block of addresses that has the one for `index`. */
  private makeAddresses({ pass, slice, lane }: Segment, index: number, addresses: number): void {
    const { memory, zero, costs } = this;
    const counter = 1 + Math.floor(index / ADDRESSES);
    const z = [pass, lane, slice, costs.p * this.columns, costs.t, TYPES[costs.name], counter];
    for (const [i, number] of z.entries()) memory[zero + BLOCK + 2 * i] = number;
    compress(memory, zero, zero + BLOCK, addresses, false);
    compress(memory, zero, addresses, addresses, false);
  }

  /** Section 3.4.2: where the block is that `J_1` and `J_2` select for the one at `index`. */
  private reference({ pass, slice, lane }: Segment, index: number, j1: number, j2: number): number {
    const l = pass === 0 && slice === 0 ? lane : j2 % this.costs.p;
    // `W` is the last three finished segments, or as many as there are, and in this lane also the
    // blocks since. It leaves out the previous block, and at index 0 any lane's last.
    const start = pass === 0 ? 0 : (slice + 1) * this.length;
    const finished = (pass === 0 ? slice : SLICES - 1) * this.length;
    const w = l === lane || index === 0 ? finished + index - 1 : finished;
    const y = highProduct(w, highProduct(j1, j1));
    return this.offset(l, (start + w - 1 - y) % this.columns);
  }
}

/** As a double the product is within 2^11 of the truth, so rounding finds the right high word. */
const highProduct = (a: number, b: number): number =>
  Math.round((a * b - (Math.imul(a, b) >>> 0)) / 0x100000000);

const le32 = (n: number): Uint8Array => Uint8Array.of(n, n >>> 8, n >>> 16, n >>> 24);

/** Writes BLAKE2b of `pieces`, with the length of `output`. */
function hash(pieces: Uint8Array[], output: Uint8Array): void {
  const state = blake2b.create({ dkLen: output.length });
  for (const piece of pieces) state.update(piece);
  state.digestInto(output);
  state.destroy();
}

/** Section 3.2, step 1. */
function initialHash(
  { name, t, m, p, version }: Argon2Costs,
  inputs: KdfInputs,
  keyLength: number,
) {
  const { password, salt, secret, associatedData } = inputs;
  const numbers = [p, keyLength, m, t, version, TYPES[name]].map(le32);
  const strings = [password, salt, secret, associatedData].flatMap((x) => [le32(x.length), x]);
  const h0 = new Uint8Array(64);
  hash([...numbers, ...strings], h0);
  return h0;
}

/**
 * `H'` of section 3.3: the first half of each `V_i`, and all of the last. Each is written whole, so
 * that the next can be made from it before its second half is overwritten.
 */
function* longHash(pieces: Uint8Array[], output: Uint8Array): Steps {
  hash([le32(output.length), ...pieces], output.subarray(0, 64));
  for (let start = 32; start + 32 < output.length; start += 32) {
    hash([output.subarray(start - 32, start + 32)], output.subarray(start, start + 64));
    if (start % 512 === 0) yield start / output.length;
  }
}
