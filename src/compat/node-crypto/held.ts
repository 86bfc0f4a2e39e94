// A copy of the first bytes of a message. Most messages are short, and one call into the engine with
// all of a message is much quicker than a call for each step.

import { EMPTY } from '../../base/bytes.js';

/** Up to here, a copy costs less than the calls that it may save. */
export const MOST_HELD_BYTES = 2048;

/** Memory for the next copy, since allocating it would undo the gain. It holds only zeros. */
let spare: ArrayBuffer | undefined;

export class HeldBytes {
  bytes: Uint8Array = EMPTY;
  #memory: ArrayBuffer | undefined;

  /** Returns false, with nothing done, if the `length` bytes of `data` do not fit. */
  add(data: Uint8Array, length: number): boolean {
    const at = this.bytes.length;
    if (at + length > MOST_HELD_BYTES) return false;
    if (!this.#memory) {
      this.#memory = spare ?? new ArrayBuffer(MOST_HELD_BYTES);
      spare = undefined;
    }
    this.bytes = new Uint8Array(this.#memory, 0, at + length);
    this.bytes.set(data, at);
    return true;
  }

  wipe(): void {
    if (!this.#memory) return;
    this.bytes.fill(0);
    this.bytes = EMPTY;
    spare = this.#memory;
    this.#memory = undefined;
  }
}
