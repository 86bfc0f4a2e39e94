// A hash or an HMAC under way. Its data waits for the digest for as long as it is short.

import { wipe } from '../../base/bytes.js';
import { begin, digest, type HashState } from '../../engine/hash.js';
import type { HashFunction } from '../../engine/kernels/hash.js';
import { HeldBytes } from './held.js';

export class Digester {
  readonly hash: HashFunction;
  readonly #key: Uint8Array | undefined;
  readonly #held = new HeldBytes();
  #state: HashState | undefined;

  /** Takes an HMAC's key to own. */
  constructor(hash: HashFunction, key?: Uint8Array) {
    this.hash = hash;
    this.#key = key;
  }

  update(data: Uint8Array): void {
    const { length } = data;
    if (this.#state || !this.#held.add(data, length)) this.#begun().update(data);
  }

  /** Ends it. */
  digest(): Uint8Array {
    const output = new Uint8Array(this.hash.outputLen);
    if (this.#state) this.#state.digestInto(output);
    else digest(this.hash, this.#key, this.#held.bytes, output);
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
    this.#held.wipe();
    if (this.#key) wipe(this.#key);
  }

  #begun(): HashState {
    if (this.#state) return this.#state;
    const state = begin(this.hash, this.#key);
    if (this.#held.bytes.length > 0) state.update(this.#held.bytes);
    this.#held.wipe();
    this.#state = state;
    return state;
  }
}
