import { EMPTY } from '../../base/bytes.js';
import { codedError, destroyed, overLimit, wrongValue } from '../../base/errors.js';
import { generate, update } from '../../modes/ctr-drbg.js';
import { checkBytes, checkInteger, checkNoSurplus, checkSized } from '../check.js';
import type { Bytes, PRG } from '../types.js';

// The limits of SP 800-90A, table 3.
const MAX_BYTES = 65536;
const MAX_REQUESTS = 2 ** 48;

/** CTR_DRBG. A seed has the length of the key plus 16, and the other inputs at most that. */
export class AesGenerator implements PRG {
  readonly blockLen: number = 16;
  private state: Uint8Array | undefined;
  private requests = 0;

  constructor(
    keyLength: number,
    seed: Uint8Array,
    personalization?: Uint8Array | null,
    ...surplus: []
  ) {
    checkNoSurplus(surplus, 'a seed and a personalization string');
    const state = new Uint8Array(keyLength + 16);
    update(state, checkSeed(seed, state), checkExtra(personalization, 'personalization', state));
    this.state = state;
  }

  /** Reseeds. */
  addEntropy(seed: Uint8Array, info?: Uint8Array | null, ...surplus: []): void {
    checkNoSurplus(surplus, 'addEntropy(seed, info)');
    const state = this.liveState();
    update(state, checkSeed(seed, state), checkExtra(info, 'info', state));
    this.requests = 0;
  }

  /** Up to 65,536 bytes. */
  randomBytes(bytesLength: number, info?: Uint8Array | null, ...surplus: []): Bytes {
    checkNoSurplus(surplus, 'randomBytes(length, info)');
    const state = this.liveState();
    const additional = checkExtra(info, 'info', state);
    if (checkInteger(bytesLength, 'bytesLength') > MAX_BYTES) {
      throw overLimit('bytesLength', MAX_BYTES, bytesLength, RangeError);
    }
    if (++this.requests > MAX_REQUESTS) throw codedError('ERR_LIMIT', 'the generator needs a seed');
    const bytes = new Uint8Array(bytesLength);
    generate(state, bytes, additional);
    return bytes;
  }

  /** Wipes the state. */
  clean(): void {
    this.state?.fill(0);
    this.state = undefined;
  }

  private liveState(): Uint8Array {
    if (!this.state) throw destroyed('the generator');
    return this.state;
  }
}

function checkSeed(seed: unknown, state: Uint8Array): Uint8Array {
  return checkSized(seed, 'seed', [state.length]);
}

function checkExtra(value: unknown, name: string, { length }: Uint8Array): Uint8Array {
  const bytes = checkBytes(value ?? EMPTY, name);
  if (bytes.length > length) throw wrongValue(name, `at most ${length} bytes`, bytes.length);
  return bytes;
}
