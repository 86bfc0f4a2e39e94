// Hex and base64 in constant time, four digits to a 32-bit word. A table would put the digits of a
// key into cache addresses, so each byte of a word is compared by arithmetic, and moved by the
// distance between its run of the alphabet and its values.

/** 1 in each byte. */
export const ONES = 0x01010101;

/** The bit of each byte that no ASCII character has. */
export const HIGH_BITS = 0x80808080;

/** 1 in each byte that is at least `least`, and 0 in the others. All must be below 128. */
export function atLeast(word: number, least: number): number {
  return ((word + Math.imul(128 - least, ONES)) >>> 7) & ONES;
}

/** The same for bytes from `first` to `last`. */
export function within(word: number, first: number, last: number): number {
  return atLeast(word, first) ^ atLeast(word, last + 1);
}

/**
 * Converts in place, on the `digits` bytes from `at`, which are a multiple of four. The data lies at
 * their start.
 */
export interface Coder {
  /** Its number in the core. */
  readonly alphabet: number;
  readonly bitsPerDigit: number;
  /** The character code of the digit 0. */
  readonly zero: number;
  encode(view: DataView, at: number, digits: number): void;
  /** Returns whether all were digits. */
  decode(view: DataView, at: number, digits: number): boolean;
}
