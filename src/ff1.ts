/**
 * FF1 (SP 800-38G): encryption that keeps the length and the alphabet. It is deterministic and not
 * authenticated, and its radix arithmetic is not constant-time.
 *
 * @module
 */

import { checkAesKey } from './api/aes/check.js';
import { checksumOf, checkUnchanged } from './api/borrowed-key.js';
import { checkBytes, checkInteger, checkNoSurplus, checkNoSurplusButIndex } from './api/check.js';
import type { Bytes } from './api/types.js';
import { EMPTY } from './base/bytes.js';
import { wrongType, wrongValue } from './base/errors.js';
import { ff1 } from './modes/ff1.js';
import type { Digits } from './modes/numerals.js';

/** Both methods can be called any number of times. */
export interface FormatCipher<Text> {
  encrypt(text: Text): Text;
  decrypt(text: Text): Text;
}

/** Takes bytes, or an array of numbers from 0 to 255. */
export interface BinaryCipher {
  encrypt(data: Uint8Array | readonly number[]): Bytes;
  decrypt(data: Uint8Array | readonly number[]): Bytes;
}

const MAX_RADIX = 65536;

/** Gives a copy. */
function checkDigits(digits: readonly number[], radix: number): number[] {
  const copy = [...digits];
  const at = copy.findIndex((digit) => !Number.isInteger(digit) || digit < 0 || digit >= radix);
  if (at < 0) return copy;
  // The digit is plaintext, so the message gives only its place.
  if (typeof copy[at] !== 'number') throw wrongType(`data[${at}]`, 'number', copy[at]);
  throw wrongValue(`data[${at}]`, `an integer from 0 to ${radix - 1}`, 'another number');
}

/** `parse` checks a text and gives new digits, which `print` turns back into one. */
function formatCipher<Text, Numerals extends Digits>(
  radix: number,
  key: Uint8Array,
  tweak: Uint8Array | null | undefined,
  parse: (text: unknown) => Numerals,
  print: (digits: Numerals) => Text,
): FormatCipher<Text> {
  const checksum = checksumOf(checkAesKey(key));
  checkBytes(tweak ?? EMPTY, 'tweak');
  // The standard asks for two digits, and for at least 100 possible texts.
  let shortest = 2;
  while (radix ** shortest < 100) shortest++;

  const method =
    (isEncrypting: boolean) =>
    (text: Text, ...surplus: []) => {
      checkNoSurplusButIndex(surplus, 'the text alone, with any tweak after the key');
      const digits = parse(text);
      if (digits.length < shortest) {
        throw wrongValue('data', `at least ${shortest} digits of radix ${radix}`, digits.length);
      }
      checkUnchanged(key, checksum);
      ff1(checkAesKey(key), checkBytes(tweak ?? EMPTY, 'tweak'), radix, digits, isEncrypting);
      return print(digits);
    };
  return { encrypt: method(true), decrypt: method(false) };
}

/**
 * FF1 on arrays of digits below `radix`, which is 2 to 65,536.
 *
 * @example
 * const digits = FF1(10, key, tweak).encrypt([4, 1, 1, 1, 2, 2, 2, 2]);
 */
export function FF1(
  radix: number,
  key: Uint8Array,
  tweak?: Uint8Array | null,
  ...surplus: []
): FormatCipher<number[]> {
  checkNoSurplus(surplus, 'FF1(radix, key, tweak)');
  checkInteger(radix, 'radix', 2, MAX_RADIX);
  const parse = (digits: unknown): number[] => {
    if (!Array.isArray(digits)) throw wrongType('data', 'an array of digits', digits);
    return checkDigits(digits, radix);
  };
  return formatCipher(radix, key, tweak, parse, (digits) => digits);
}

/**
 * FF1 on the bits of bytes, least significant first.
 *
 * @example
 * const ciphertext = BinaryFF1(key, tweak).encrypt(data);
 */
export function BinaryFF1(
  key: Uint8Array,
  tweak?: Uint8Array | null,
  ...surplus: []
): BinaryCipher {
  checkNoSurplus(surplus, 'BinaryFF1(key, tweak)');
  const parse = (data: unknown): Uint8Array => {
    const bytes = Array.isArray(data) ? checkDigits(data, 256) : checkBytes(data, 'data');
    const bits = new Uint8Array(8 * bytes.length);
    for (let i = 0; i < bits.length; i++) bits[i] = (bytes[i >>> 3] >> (i & 7)) & 1;
    return bits;
  };
  const print = (bits: Uint8Array): Bytes => {
    const bytes = new Uint8Array(bits.length / 8);
    for (let i = 0; i < bits.length; i++) bytes[i >>> 3] |= bits[i] << (i & 7);
    bits.fill(0);
    return bytes;
  };
  return formatCipher(2, key, tweak, parse, print);
}

/**
 * FF1 on strings. Each code point of `alphabet` is a digit, in order.
 *
 * @example
 * const token = FF1String('0123456789', key, tweak).encrypt('4111222233334444');
 */
export function FF1String(
  alphabet: string,
  key: Uint8Array,
  tweak?: Uint8Array | null,
  ...surplus: []
): FormatCipher<string> {
  checkNoSurplus(surplus, 'FF1String(alphabet, key, tweak)');
  if (typeof alphabet !== 'string') throw wrongType('alphabet', 'string', alphabet);
  const symbols = [...alphabet];
  const values = new Map(symbols.map((symbol, digit) => [symbol, digit]));
  if (symbols.length < 2 || symbols.length > MAX_RADIX) {
    throw wrongValue('alphabet', `2 to ${MAX_RADIX} code points`, symbols.length);
  }
  if (values.size < symbols.length)
    throw wrongValue('alphabet', 'distinct code points', 'a repeat');
  // Two lone surrogates could meet in a ciphertext, and be read back as one code point.
  if (symbols.some((symbol) => (symbol.codePointAt(0) as number) >> 11 === 0x1b)) {
    throw wrongValue('alphabet', 'well-formed Unicode', 'a lone surrogate');
  }
  const parse = (text: unknown): number[] => {
    if (typeof text !== 'string') throw wrongType('data', 'string', text);
    return Array.from(text, (symbol, at) => {
      const digit = values.get(symbol);
      if (digit !== undefined) return digit;
      throw wrongValue('data', 'code points of the alphabet', `another at position ${at}`);
    });
  };
  const print = (digits: number[]): string => digits.map((digit) => symbols[digit]).join('');
  return formatCipher(symbols.length, key, tweak, parse, print);
}
