// From the arguments of a password KDF to a derivation. Every cost is checked before any work.

import { EMPTY, isBytes } from '../../base/bytes.js';
import { codedError, wrongType, wrongValue } from '../../base/errors.js';
import { ARGON2ID, PBKDF2, SCRYPT } from '../../engine/kernels/kdf.js';
import type { Derivation } from '../../engine/sync/derive.js';
import {
  type Controls,
  portableArgon2id,
  portablePbkdf2,
  portableScrypt,
} from '../../portable/kdf.js';
import { checkBytes, checkCallback, checkChoice, checkInteger, checkSignal } from '../check.js';
import { checkHash } from '../hash/hash.js';
import { utf8ToBytes } from '../noble/encoding.js';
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

export function preparePbkdf2(
  hash: unknown,
  password: unknown,
  salt: unknown,
  options: Pbkdf2Options,
): Derivation {
  const { id, portable } = checkHash(hash);
  const c = checkInteger(checkObject(options).c, 'c', 1, MAX_U32);
  return {
    kernel: PBKDF2,
    portable: portablePbkdf2(portable),
    costs: [id, c],
    controls: checkControls(options, 1),
    signal: checkSignal(options.signal),
    inputs: copyInputs({ password, salt }),
  };
}

export function prepareScrypt(
  password: unknown,
  salt: unknown,
  options: ScryptOptions,
): Derivation {
  const N = checkInteger(checkObject(options).N, 'N', 2);
  const logN = Math.round(Math.log2(N));
  if (2 ** logN !== N) throw wrongValue('N', 'a power of 2', N);
  const [r, p] = [checkInteger(options.r, 'r', 1), checkInteger(options.p, 'p', 1)];
  // The default just admits N = 2^20, r = 8, p = 1.
  const controls = checkMemory(options, 1, 128 * r * (N + p + 1), GIB + 2048);
  // B of RFC 7914 is a key that PBKDF2 derives.
  checkLimit('"r" and "p"', 128 * r * p, MOST_KEY_BYTES, 'the limit');
  return {
    kernel: SCRYPT,
    portable: portableScrypt,
    costs: [logN, r, p],
    controls,
    signal: checkSignal(options.signal),
    inputs: copyInputs({ password, salt }),
  };
}

export function prepareArgon2id(
  password: unknown,
  salt: unknown,
  given: Argon2Options | null | undefined,
): Derivation {
  const options = checkObject(given ?? {});
  const t = checkInteger(options.t ?? 3, 't', 1, MAX_U32);
  const p = checkInteger(options.p ?? 1, 'p', 1, 0xffffff);
  const m = checkInteger(options.m ?? GIB / 1024, 'm', 8 * p, MAX_U32);
  const version = checkChoice(options.version ?? 0x13, 'version', [0x10, 0x13]);
  const saltBytes = typeof salt === 'string' ? utf8ToBytes(salt) : checkInput(salt, 'salt');
  if (saltBytes.length < 8) throw wrongValue('salt', 'at least 8 bytes', saltBytes.length);
  const [key, personalization] = [options.key ?? EMPTY, options.personalization ?? EMPTY];
  return {
    kernel: ARGON2ID,
    portable: portableArgon2id,
    costs: [t, m, p, version],
    // RFC 9106, section 3.2, rounds the memory down to a multiple of 4p blocks.
    controls: checkMemory(options, 4, 1024 * (m - (m % (4 * p))), GIB),
    signal: checkSignal(options.signal),
    inputs: copyInputs({ password, salt, key, personalization }),
  };
}

/** Options that @noble/hashes takes, and so may have other properties too. */
function checkObject<Options>(options: Options): Options {
  if (typeof options !== 'object' || options === null || Symbol.iterator in options) {
    throw wrongType('options', 'an object of options', options);
  }
  return options;
}

function checkControls({ dkLen, asyncTick }: KdfOptions, leastKeyBytes: number): Controls {
  const length = checkInteger(dkLen ?? 32, 'dkLen', leastKeyBytes);
  checkLimit('"dkLen"', length, MOST_KEY_BYTES, 'the limit');
  return { dkLen: length, asyncTick: checkInteger(asyncTick ?? 10, 'asyncTick') };
}

function checkMemory(
  options: MemoryHardOptions,
  leastKeyBytes: number,
  neededBytes: number,
  defaultMaxmem: number,
): Controls {
  const controls = checkControls(options, leastKeyBytes);
  const maxmem = Math.min(checkInteger(options.maxmem ?? defaultMaxmem, 'maxmem'), MOST_MEMORY);
  const limitName = maxmem === MOST_MEMORY ? 'the limit' : '"maxmem"';
  checkLimit('the costs', neededBytes, maxmem, limitName);
  checkLimit('"dkLen"', controls.dkLen, maxmem, limitName);
  return { ...controls, maxmem, onProgress: checkCallback(options.onProgress, 'onProgress') };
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

/** Copies nothing until all have passed, so that a refusal leaves no copy of a password. */
function copyInputs(inputs: Record<string, unknown>): Uint8Array[] {
  return Object.entries(inputs)
    .map(([name, value]) => (typeof value === 'string' ? value : checkInput(value, name)))
    .map((value) => (typeof value === 'string' ? utf8ToBytes(value) : new Uint8Array(value)));
}
