// A whole short message of an AEAD, with its tag attached. This is `cross` without an `Operation`,
// and without the cases that such a message never has. Those take a fifth of a 64-byte call.

import { copyInto } from '../../base/bytes.js';
import type { Header } from '../../base/header.js';
import { FINISH, KEY, KEY_AT, NONCE_AT, STATE_AT, WINDOW_AT } from '../abi.js';
import type { Backend } from '../backends/backend.js';
import type { Kernel } from '../kernels/kernel.js';
import { clearWindow, view } from './frame.js';

/** What a cipher is given before its data, checked. */
export interface Setup {
  /** An expanded key, for a call without the `KEY` step. */
  readonly key: Uint8Array;
  readonly nonce: Uint8Array;
  readonly aad: Uint8Array;
  readonly tagLength: number;
}

/** Returns whether the tag held. If not, `output` is untouched. */
export function crossShort(
  backend: Backend,
  kernel: Kernel,
  steps: number,
  option: number,
  setup: Setup,
  input: Uint8Array,
  output: Uint8Array,
): boolean {
  const { frame } = backend;
  const { key, nonce, aad, tagLength } = setup;
  const isSealing = (steps & FINISH) !== 0;
  const length = input.length - (isSealing ? 0 : tagLength);
  const aadLength = aad.length;
  const tagFirst = kernel.tagFirst === true;
  const header: Header = {
    definition: kernel.definition,
    steps,
    keyLength: steps & KEY ? key.length : 0,
    nonceLength: nonce.length,
    option,
    counterLow: 0,
    counterHigh: 0,
    dataLength: length,
    tagLength,
    aadLength,
    tagFirst,
  };
  const dataAt = WINDOW_AT + (tagFirst ? tagLength : 0);
  try {
    copyInto(frame, key, steps & KEY ? KEY_AT : STATE_AT);
    copyInto(frame, nonce, NONCE_AT);
    copyInto(frame, input, isSealing ? dataAt : WINDOW_AT);
    if (aadLength) copyInto(frame, aad, WINDOW_AT + length + tagLength);
    const isAuthentic = backend.run(header, kernel.portable) >= 0;
    if (isSealing) {
      // A sealed message is no secret, so it may stay in the window.
      copyInto(output, view(backend, WINDOW_AT, length + tagLength));
    } else {
      if (isAuthentic) copyInto(output, view(backend, dataAt, length));
      clearWindow(frame, length + tagLength + aadLength);
    }
    return isAuthentic;
  } catch (error) {
    frame.fill(0);
    throw error;
  }
}
