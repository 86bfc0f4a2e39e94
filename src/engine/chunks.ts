// Many chunks of one AEAD at a time, as formats for long files lay them out.

import { wipe } from '../base/bytes.js';
import { KEY } from './abi.js';
import type { ChunkLayout } from './backends/backend.js';
import { backendFor } from './backends/select.js';
import { BY_ADDRESS, call } from './call.js';
import { releaseState } from './memory.js';
import {
  type Algorithm,
  dataLength,
  inOnePass,
  type Operation,
  operation,
  withCounter,
} from './operation.js';
import { expandKey, follow } from './perform.js';
import { planFor } from './slices.js';

export const TAG_BYTES = 16;

/** Each chunk is followed by a 16-byte tag, and has no associated data. */
export interface ChunkCipher extends ChunkLayout {
  readonly scheme: {
    readonly algorithm: Algorithm;
    readonly sealSteps: number;
    readonly openSteps: number;
    readonly option: number;
  };
  readonly key: Uint8Array;
  /** A chunk's nonce is this, XORed with its number. */
  readonly nonce: Uint8Array;
}

/** Consecutive chunks. The last may be short, and no plaintext at all is one empty chunk. */
export interface ChunkBatch {
  readonly cipher: ChunkCipher;
  readonly isSealing: boolean;
  /** The number of the first. */
  readonly first: number;
  readonly input: Uint8Array;
  /** It lies apart from `input`, has the length of the result, and nobody else can see it yet. */
  readonly output: Uint8Array;
}

/** A batch under way, with its own copy of the key. */
export class ChunkRun {
  readonly count: number;
  /** How many chunks are finished and authentic. */
  done = 0;
  readonly #batch: ChunkBatch;
  readonly #key: Uint8Array;
  readonly #nonce: Uint8Array;
  readonly #chunkNonce: Uint8Array;
  readonly #steps: number;
  readonly #inputStride: number;
  readonly #outputStride: number;

  /** Unless it `expandsKey` once, each chunk's operation does. */
  constructor(batch: ChunkBatch, expandsKey = true) {
    const { cipher, isSealing } = batch;
    this.#batch = batch;
    const { algorithm, sealSteps, openSteps } = cipher.scheme;
    this.#key = expandsKey ? expandKey(algorithm, cipher.key) : cipher.key.slice();
    this.#steps = inOnePass(isSealing ? sealSteps : openSteps) & ~(expandsKey ? KEY : 0);
    this.#nonce = new Uint8Array(cipher.nonce);
    this.#chunkNonce = new Uint8Array(cipher.nonce.length);
    this.#inputStride = cipher.chunkLength + (isSealing ? 0 : TAG_BYTES);
    this.#outputStride = cipher.chunkLength + (isSealing ? TAG_BYTES : 0);
    this.count = Math.ceil(batch.input.length / this.#inputStride) || 1;
  }

  /** The operation for the next `count` chunks, under the base nonce. */
  next(count: number): Operation {
    const { cipher, input, output } = this.#batch;
    const { scheme } = cipher;
    const [start, end] = [this.done, this.done + count];
    const op = operation(scheme.algorithm, this.#steps, this.#key, this.#nonce);
    op.input = input.subarray(start * this.#inputStride, end * this.#inputStride);
    op.output = output.subarray(start * this.#outputStride, end * this.#outputStride);
    op.tagLength = TAG_BYTES;
    op.option = scheme.option;
    return op;
  }

  /** Each chunk as an ordinary operation, or as its slices, until one is not authentic. */
  *oneByOne(sliceBytes = Infinity): Generator<Operation, number, boolean> {
    const { cipher, first } = this.#batch;
    for (; this.done < this.count; this.done++) {
      const op = this.next(1);
      this.#chunkNonce.set(this.#nonce);
      op.nonce = numbered(this.#chunkNonce, cipher.counterEnd, first + this.done);
      const length = dataLength(op);
      if (length < 0) break;
      const isAuthentic = length > sliceBytes ? yield* planFor(op, sliceBytes) : yield op;
      if (!isAuthentic) break;
    }
    return this.done;
  }

  /** All chunks in one call, if the engine can do that and all are authentic. */
  allAtOnce(): boolean {
    const { cipher, first } = this.#batch;
    const { algorithm } = cipher.scheme;
    const backend = algorithm.plan ? undefined : backendFor(algorithm.family);
    if (!backend?.takesAddresses) return false;
    const op = withCounter(this.next(this.count), first);
    // The tags lie among the data, and none passes through the frame.
    op.tagLength = 0;
    if (call(backend, op, BY_ADDRESS, cipher)) this.done = this.count;
    return this.done === this.count;
  }

  /** Wipes the key and the nonces, and the output of every chunk that is not done. */
  end(): void {
    releaseState({ key: this.#key });
    wipe(this.#nonce, this.#chunkNonce);
    if (this.done < this.count) this.#batch.output.fill(0, this.done * this.#outputStride);
  }
}

/** Turns a copy of the base nonce into that of a chunk. */
export function numbered(nonce: Uint8Array, counterEnd: number, number: number): Uint8Array {
  for (let at = counterEnd - 1, rest = number; rest > 0; rest = Math.floor(rest / 256)) {
    nonce[at--] ^= rest % 256;
  }
  return nonce;
}

/** Returns how many chunks were authentic before the first that was not. The rest give zeros. */
export function performChunks(batch: ChunkBatch): number {
  const hasSeveral = batch.input.length > batch.cipher.chunkLength + TAG_BYTES;
  const run = new ChunkRun(batch, hasSeveral);
  try {
    return hasSeveral && run.allAtOnce() ? run.count : follow(run.oneByOne());
  } finally {
    run.end();
  }
}
