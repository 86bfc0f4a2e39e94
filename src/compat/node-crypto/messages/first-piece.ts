// Most messages are one short `update`. Such a piece is run as if it were the whole message, in one
// crossing in place of three or four. If more data follows, it is run again from a copy.

import { messageOperation } from '../../../api/aead/message.js';
import { schemeFor } from '../../../api/incremental/begin.js';
import type { AeadParts } from '../../../api/incremental/parts.js';
import { wipe } from '../../../base/bytes.js';
import { ABSORB, DECRYPT, ENCRYPT, FINISH, KEY, START } from '../../../engine/abi.js';
import type { Beginning } from './types.js';

export const FULL_TAG_BYTES = 16;

/** Up to here, running a piece twice costs less than the crossings that it may save. */
export const FIRST_PIECE_BYTES = 1024;

/** Room for the next copy, since allocating it would undo the gain. It holds only zeros. */
let spare: ArrayBuffer | undefined;

export class FirstPiece {
  readonly copy: Uint8Array;
  /** Secret unless the message ends here: two tags under one nonce give the MAC's key away. */
  readonly tag: Uint8Array = new Uint8Array(FULL_TAG_BYTES);
  readonly #memory: ArrayBuffer;

  /** Fills `output`, which is as long as `data`. */
  constructor(
    parts: AeadParts,
    beginning: Beginning,
    aad: unknown,
    data: Uint8Array,
    output: Uint8Array,
  ) {
    const { isEncrypting, key, nonce } = beginning;
    const steps = KEY | START | ABSORB | (isEncrypting ? ENCRYPT : DECRYPT) | FINISH;
    const scheme = schemeFor(parts, nonce.length);
    const op = messageOperation(scheme, steps, key, nonce, aad, FULL_TAG_BYTES);
    this.#memory = spare ?? new ArrayBuffer(FIRST_PIECE_BYTES);
    spare = undefined;
    this.copy = new Uint8Array(this.#memory, 0, output.length);
    this.copy.set(data);
    op.input = this.copy;
    op.output = output;
    op.tag = this.tag;
    parts.perform(op);
  }

  /** Comes once, and last. */
  wipe(): void {
    wipe(this.tag);
    this.copy.fill(0);
    spare = this.#memory;
  }
}
