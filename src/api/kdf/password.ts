// From the arguments of a password KDF to a derivation. Every cost is checked before any work.

import { EMPTY, isBytes } from '../../base/bytes.js';
import { codedError, wrongType, wrongValue } from '../../base/errors.js';
import type { Derivation, KdfInputs } from '../../engine/backends/derivation.js';
import { type Argon2Name, argon2Kdf, pbkdf2Kdf, scryptKdf } from '../../engine/kernels/kdf.js';
import {
  checkBytes,
  checkCallback,
  checkChoice,
  checkInteger,
  checkOptions,
  checkSignal,
  type OptionHint,
} from '../check.js';
import { checkHash } from '../hash/hash.js';
import { utf8ToBytes } from '../utf8.js';
import { ARGON2_HINTS, PBKDF2_HINTS, SCRYPT_HINTS } from './option-hints.js';
import type {
  Argon2Options,
  KdfOptions,
  MemoryHardOptions,
  Pbkdf2Options,
  ScryptOptions,
} from './types.js';

const MAX_U32 = 0xffffffff;
const GIB = 0x40000000;
/** No `maxmem` allows more: neither WebAssembly nor an array in Node 20 can hold it. */
const MOST_MEMORY = MAX_U32;
const MOST_KEY_BYTES = 0x1fffffff;

const ARGON2_OPTIONS = ['t', 'm', 'p', 'version', 'key', 'personalization', 'maxmem', 'onProgress'];

export function preparePbkdf2(
  hash: unknown,
  password: unknown,
  salt: unknown,
  options: Pbkdf2Options,
): Derivation {
  const found = checkHash(hash);
  checkKdfOptions(options, ['c'], PBKDF2_HINTS);
  return {
    kdf: pbkdf2Kdf(found, checkInteger(options.c, 'c', 1, MAX_U32)),
    keyLength: checkKeyLength(options, 1),
    onProgress: undefined,
    signal: checkSignal(options.signal),
    inputs: copyInputs(password, salt),
  };
}

export function prepareScrypt(
  password: unknown,
  salt: unknown,
  options: ScryptOptions,
): Derivation {
  checkKdfOptions(options, ['N', 'r', 'p', 'maxmem', 'onProgress'], SCRYPT_HINTS);
  const N = checkInteger(options.N, 'N', 2);
  if (2 ** Math.round(Math.log2(N)) !== N) throw wrongValue('N', 'a power of 2', N);
  const [r, p] = [checkInteger(options.r, 'r', 1), checkInteger(options.p, 'p', 1)];
  const keyLength = checkKeyLength(options, 1);
  // The default just admits N = 2^20, r = 8, p = 1.
  const maxmem = checkMemory(options, keyLength, 128 * r * (N + p + 1), GIB + 2048);
  // B of RFC 7914 is a key that PBKDF2 derives.
  checkLimit('"r" and "p"', 128 * r * p, MOST_KEY_BYTES, 'the limit');
  return {
    kdf: scryptKdf({ N, r, p }, maxmem),
    keyLength,
    onProgress: checkCallback(options.onProgress, 'onProgress'),
    signal: checkSignal(options.signal),
    inputs: copyInputs(password, salt),
  };
}

export function prepareArgon2(
  name: Argon2Name,
  password: unknown,
  salt: unknown,
  given: Argon2Options | null | undefined,
): Derivation {
  const options = given ?? {};
  checkKdfOptions(options, ARGON2_OPTIONS, ARGON2_HINTS);
  const t = checkInteger(options.t ?? 3, 't', 1, MAX_U32);
  const p = checkInteger(options.p ?? 1, 'p', 1, 0xffffff);
  const m = checkInteger(options.m ?? GIB / 1024, 'm', 8 * p, MAX_U32);
  const version = checkChoice(options.version ?? 0x13, 'version', [0x10, 0x13]);
  const keyLength = checkKeyLength(options, 4);
  // RFC 9106, section 3.2, rounds the memory down to a multiple of 4p blocks.
  checkMemory(options, keyLength, 1024 * (m - (m % (4 * p))), GIB);
  const onProgress = checkCallback(options.onProgress, 'onProgress');
  const signal = checkSignal(options.signal);
  const [key, personalization] = [options.key ?? EMPTY, options.personalization ?? EMPTY];
  const saltBytes = typeof salt === 'string' ? utf8ToBytes(salt) : checkInput(salt, 'salt');
  if (saltBytes.length < 8) throw wrongValue('salt', 'at least 8 bytes', saltBytes.length);
  const inputs = copyInputs(password, saltBytes, key, personalization);
  return { kdf: argon2Kdf({ name, t, m, p, version }), keyLength, onProgress, signal, inputs };
}

function checkKdfOptions(options: KdfOptions, names: string[], hints: readonly OptionHint[]): void {
  if (options == null) throw wrongType('options', 'an object of options', options);
  checkOptions(options, [...names, 'dkLen', 'signal', 'asyncTick'], hints);
  checkInteger(options.asyncTick ?? 0, 'asyncTick');
}

function checkKeyLength({ dkLen }: KdfOptions, least: number): number {
  const length = checkInteger(dkLen ?? 32, 'dkLen', least);
  checkLimit('"dkLen"', length, MOST_KEY_BYTES, 'the limit');
  return length;
}

/** Returns the `maxmem` that holds. */
function checkMemory(
  options: MemoryHardOptions,
  keyLength: number,
  neededBytes: number,
  defaultMaxmem: number,
): number {
  const maxmem = Math.min(checkInteger(options.maxmem ?? defaultMaxmem, 'maxmem'), MOST_MEMORY);
  const limitName = maxmem === MOST_MEMORY ? 'the limit' : '"maxmem"';
  checkLimit('the costs', neededBytes, maxmem, limitName);
  checkLimit('"dkLen"', keyLength, maxmem, limitName);
  return maxmem;
}

function checkLimit(what: string, bytes: number, limit: number, limitName: string): void {
  if (bytes > limit) {
    const message = `${what} would take ${bytes} bytes of memory, and ${limitName} is ${limit}`;
    throw codedError('ERR_LIMIT', message, RangeError);
  }
}

function checkInput(value: unknown, name: string): Uint8Array {
  if (!isBytes(value)) throw wrongType(name, 'Uint8Array or string', value);
  return checkBytes(value, name);
}

const INPUT_NAMES = ['password', 'salt', 'key', 'personalization'];

/** Copies nothing until all have passed, so that a refusal leaves no copy of a password. */
function copyInputs(...given: unknown[]): KdfInputs {
  const [password, salt, secret = EMPTY, associatedData = EMPTY] = given
    .map((value, i) => (typeof value === 'string' ? value : checkInput(value, INPUT_NAMES[i])))
    .map((value) => (typeof value === 'string' ? utf8ToBytes(value) : new Uint8Array(value)));
  return { password, salt, secret, associatedData };
}
