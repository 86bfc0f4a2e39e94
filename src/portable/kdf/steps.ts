// What the password KDFs of the js engine share. Each is a generator, so that it can pause.

import { IS_LITTLE_ENDIAN } from '../../base/bytes.js';

/**
 * Work that yields the fraction that is done, every tenth of a millisecond or so on a fast machine.
 * After `return` it still has steps: those that wipe its memory.
 */
export type Steps = Generator<number, void>;

export interface KdfInputs {
  readonly password: Uint8Array;
  readonly salt: Uint8Array;
  /** These two are Argon2's, and otherwise empty. */
  readonly secret: Uint8Array;
  readonly associatedData: Uint8Array;
}

/** Runs `steps`, which are too small a share of the work to count, at a fixed `fraction`. */
export function* at(fraction: number, steps: Steps): Steps {
  for (const _ of steps) yield fraction;
}

const WIPED_WORDS = 65536;

export function* wipeInSteps(words: Int32Array): Steps {
  let start = 0;
  try {
    for (; start < words.length; start += WIPED_WORDS) {
      words.fill(0, start, start + WIPED_WORDS);
      yield 1;
    }
  } finally {
    // An abort can come during the wiping too.
    words.fill(0, start);
  }
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: Int32Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Turns little-endian words into the processor's own, or back. */
export function swapIfBigEndian(words: Int32Array): void {
  if (IS_LITTLE_ENDIAN) return;
  const view = new DataView(words.buffer, words.byteOffset, words.byteLength);
  for (let i = 0; i < words.length; i++) words[i] = view.getInt32(4 * i, true);
}
