// A hash or an HMAC under way. Most get one string and nothing more, and that is much
// quicker in one call than in pieces. A string cannot change, so the first one waits for what follows.

import { EMPTY, wipe } from '../../base/bytes.js';
import type { HashFunction } from '../../engine/kernels/hash.js';
import { begin, digest, type HashState } from '../../engine/sync/hashing.js';
import { inputEncoding, withData } from './arguments.js';
import { withText } from './encodings.js';
import type { EncodingName } from './hosts/types.js';

export class Digester {
  readonly hash: HashFunction;
  readonly #key: Uint8Array | undefined;
  #waiting: string | undefined;
  #encoding: EncodingName = 'utf8';
  #state: HashState | undefined;

  /** Takes an HMAC's key to own. */
  constructor(hash: HashFunction, key?: Uint8Array) {
    this.hash = hash;
    this.#key = key;
  }

  update(data: unknown, encoding: unknown): void {
    if (typeof data === 'string' && this.#waiting === undefined && !this.#state) {
      this.#encoding = inputEncoding(data, encoding);
      this.#waiting = data;
    } else {
      const state = this.#begun();
      withData(data, encoding, 'secret', (bytes) => state.update(bytes));
    }
  }

  /** Ends it. */
  digest(): Uint8Array {
    const output = new Uint8Array(this.hash.outputLen);
    if (this.#state) this.#state.digestInto(output);
    else this.#withWaiting((bytes) => digest(this.hash, this.#key, bytes, output));
    this.destroy();
    return output;
  }

  clone(): Digester {
    const copy = new Digester(this.hash);
    copy.#state = this.#begun().clone();
    return copy;
  }

  destroy(): void {
    this.#state?.destroy();
    this.#waiting = undefined;
    if (this.#key) wipe(this.#key);
  }

  #begun(): HashState {
    if (this.#state) return this.#state;
    const state = begin(this.hash, this.#key);
    if (this.#waiting) this.#withWaiting((bytes) => state.update(bytes));
    this.#waiting = undefined;
    this.#state = state;
    return state;
  }

  #withWaiting(use: (bytes: Uint8Array) => unknown): void {
    if (this.#waiting) withText(this.#waiting, this.#encoding, 'secret', use);
    else use(EMPTY);
  }
}
