// The ChaCha generator of libtomcrypt and noble. Its state is a key and a nonce, its output their
// keystream, and a seed is XORed into the state, wrapping around.

import { destroyed, overLimit, wrongValue } from '../../base/errors.js';
import { CHACHA_STREAM } from '../../engine/kernels/chacha.js';
import { checkBytes, checkInteger, checkNoSurplus } from '../check.js';
import { randomBytes } from '../random.js';
import type { Bytes, Keystream, PRG } from '../types.js';
import { arxKeystream } from './stream.js';

const KEY_BYTES = 32;

/** As much as a one-shot call can make: 2^32 - 1 blocks. */
const MAX_BYTES = 274_877_906_880;

function checkSeed(seed: unknown): Uint8Array {
  const bytes = checkBytes(seed, 'seed');
  if (bytes.length === 0) throw wrongValue('seed', 'at least 1 byte', 0);
  return bytes;
}

export class ChaChaGenerator implements PRG {
  readonly blockLen: number = 64;
  readonly keyLen: number = KEY_BYTES;
  readonly nonceLen: number;
  private readonly rounds: number;
  private readonly state: Uint8Array;
  private stream: Keystream | undefined;
  private position = 0;

  constructor(nonceLength: number, rounds: number, seed?: Uint8Array | null, ...surplus: []) {
    checkNoSurplus(surplus, 'a seed alone, since this generator has no personalization');
    this.nonceLen = nonceLength;
    this.rounds = rounds;
    this.state = new Uint8Array(KEY_BYTES + nonceLength);
    const entropy = checkSeed(seed ?? randomBytes(32));
    this.mixIn(entropy);
    if (entropy !== seed) entropy.fill(0);
  }

  /** Replaces the state by the generator's next output, XORed with `seed`. */
  addEntropy(seed: Uint8Array, ...surplus: []): void {
    checkNoSurplus(surplus, 'addEntropy(seed)');
    checkSeed(seed);
    const next = this.randomBytes(this.state.length);
    this.state.set(next);
    next.fill(0);
    this.mixIn(seed);
  }

  randomBytes(bytesLength: number, ...surplus: []): Bytes {
    if (!this.stream) throw destroyed('the generator');
    checkNoSurplus(surplus, 'randomBytes(length)');
    const left = MAX_BYTES - this.position;
    if (checkInteger(bytesLength, 'bytesLength') > left) {
      throw overLimit('bytesLength', `the ${left} bytes left`, bytesLength);
    }
    const bytes = new Uint8Array(bytesLength);
    this.position += bytesLength;
    return this.stream.xor(bytes, bytes);
  }

  /** A new generator, seeded by this one's next output. */
  clone(): ChaChaGenerator {
    const seed = this.randomBytes(this.state.length);
    const child = new ChaChaGenerator(this.nonceLen, this.rounds, seed);
    seed.fill(0);
    return child;
  }

  /** Wipes the state. */
  clean(): void {
    this.state.fill(0);
    this.stream?.destroy();
    this.stream = undefined;
  }

  private mixIn(seed: Uint8Array): void {
    const { state } = this;
    for (let i = 0; i < seed.length; i++) state[i % state.length] ^= seed[i];
    const [key, nonce] = [state.slice(0, KEY_BYTES), state.slice(KEY_BYTES)];
    this.stream?.destroy();
    this.stream = arxKeystream(CHACHA_STREAM, key, nonce, [this.nonceLen], this.rounds);
    this.position = 0;
    key.fill(0);
  }
}
