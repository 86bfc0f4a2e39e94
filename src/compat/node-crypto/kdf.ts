// PBKDF2, scrypt and HKDF. A callback form throws for a wrong argument, as its `Sync` form does.

import { EMPTY, wipedAfter } from '../../base/bytes.js';
import * as kdf from '../../kdf.js';
import {
  checkInteger,
  checkString,
  copyBinary,
  copyKey,
  MAX_INT32,
  type Options,
} from './arguments.js';
import { callBack, checkCallback } from './callback.js';
import { invalidKeyLength, outOfRange } from './errors.js';
import { checkDigest } from './hashes.js';
import { moveToResult } from './results.js';
import { checkScryptCosts } from './scrypt-costs.js';
import type { BinaryLike, Callback, CipherKey, Result, ScryptOptions } from './types.js';

/** Stands for a key of no bytes. Node's scrypt gives one, and its other KDFs fail after their checks. */
const NO_KEY = EMPTY;

function pbkdf2Result(key: Uint8Array): Result {
  if (key === NO_KEY) throw new Error('PBKDF2 derivation failed');
  return moveToResult(key);
}

function hkdfResult(key: Uint8Array): ArrayBuffer {
  if (key === NO_KEY) throw new Error('HKDF derivation failed');
  return key.buffer as ArrayBuffer;
}

/** `derive` is `kdf.pbkdf2` or its asynchronous form. Both copy the password before they return. */
function runPbkdf2<Key>(
  derive: (...args: Parameters<typeof kdf.pbkdf2>) => Key,
  [password, salt, iterations, keylen, digest]: unknown[],
): Key | Uint8Array {
  const name = checkString(digest, 'digest');
  return wipedAfter(copyBinary(password, 'password'), (secret) => {
    const saltBytes = copyBinary(salt, 'salt');
    const c = checkInteger(iterations, 'iterations', 1, MAX_INT32);
    const dkLen = checkInteger(keylen, 'keylen', 0, MAX_INT32);
    const hash = checkDigest(name);
    return dkLen > 0 ? derive(hash, secret, saltBytes, { c, dkLen }) : NO_KEY;
  });
}

/** @example pbkdf2Sync(password, salt, 600_000, 32, 'sha256'); */
export function pbkdf2Sync(
  password: BinaryLike,
  salt: BinaryLike,
  iterations: number,
  keylen: number,
  digest: string,
): Result {
  return pbkdf2Result(runPbkdf2(kdf.pbkdf2, [password, salt, iterations, keylen, digest]));
}

/** @example pbkdf2(password, salt, 600_000, 32, 'sha256', (error, key) => {}); */
export function pbkdf2(
  password: BinaryLike,
  salt: BinaryLike,
  iterations: number,
  keylen: number,
  digest: string,
  callback: Callback<Result>,
): void {
  checkCallback(callback);
  const key = runPbkdf2(kdf.pbkdf2Async, [password, salt, iterations, keylen, digest]);
  callBack(callback, Promise.resolve(key).then(pbkdf2Result));
}

function runScrypt<Key>(
  derive: (...args: Parameters<typeof kdf.scrypt>) => Key,
  [password, salt, keylen, options]: unknown[],
): Key | Uint8Array {
  return wipedAfter(copyBinary(password, 'password'), (secret) => {
    const saltBytes = copyBinary(salt, 'salt');
    const dkLen = checkInteger(keylen, 'keylen', 0, MAX_INT32);
    const costs = checkScryptCosts(options as Options);
    // Node's limit does not count the key.
    const maxmem = Math.max(costs.maxmem, dkLen);
    return dkLen > 0 ? derive(secret, saltBytes, { ...costs, dkLen, maxmem }) : NO_KEY;
  });
}

/** @example scryptSync(password, salt, 32, { N: 2 ** 17, maxmem: 2 ** 28 }); */
export function scryptSync(
  password: BinaryLike,
  salt: BinaryLike,
  keylen: number,
  options?: ScryptOptions,
): Result {
  return moveToResult(runScrypt(kdf.scrypt, [password, salt, keylen, options]));
}

/** @example scrypt(password, salt, 32, (error, key) => {}); */
export function scrypt(
  password: BinaryLike,
  salt: BinaryLike,
  keylen: number,
  callback: Callback<Result>,
): void;
export function scrypt(
  password: BinaryLike,
  salt: BinaryLike,
  keylen: number,
  options: ScryptOptions | undefined,
  callback: Callback<Result>,
): void;
export function scrypt(
  password: unknown,
  salt: unknown,
  keylen: unknown,
  ...rest: unknown[]
): void {
  const [options, callback] = rest[1] === undefined ? [undefined, rest[0]] : rest;
  const checked = checkCallback<Result>(callback);
  const key = runScrypt(kdf.scryptAsync, [password, salt, keylen, options]);
  callBack(checked, Promise.resolve(key).then(moveToResult));
}

const MOST_INFO_BYTES = 1024;

function runHkdf([digest, ikm, salt, info, keylen]: unknown[]): Uint8Array {
  const name = checkString(digest, 'digest');
  return wipedAfter(copyKey(ikm, 'ikm'), (secret) => {
    const [saltBytes, infoBytes] = [copyBinary(salt, 'salt'), copyBinary(info, 'info')];
    const length = checkInteger(keylen, 'keylen', 0, 2 ** 32);
    if (infoBytes.length > MOST_INFO_BYTES) {
      throw outOfRange('info', `at most ${MOST_INFO_BYTES} bytes`, infoBytes.length);
    }
    const hash = checkDigest(name);
    if (length > 255 * hash.outputLen) throw invalidKeyLength();
    return length > 0 ? kdf.hkdf(hash, secret, saltBytes, infoBytes, length) : NO_KEY;
  });
}

/**
 * As in Node, the result is an `ArrayBuffer`.
 *
 * @example new Uint8Array(hkdfSync('sha256', secret, salt, 'session key', 32));
 */
export function hkdfSync(
  digest: string,
  ikm: CipherKey,
  salt: BinaryLike,
  info: BinaryLike,
  keylen: number,
): ArrayBuffer {
  return hkdfResult(runHkdf([digest, ikm, salt, info, keylen]));
}

/**
 * The work takes microseconds, so it is done at the call.
 *
 * @example hkdf('sha256', secret, salt, 'session key', 32, (error, key) => {});
 */
export function hkdf(
  digest: string,
  ikm: CipherKey,
  salt: BinaryLike,
  info: BinaryLike,
  keylen: number,
  callback: Callback<ArrayBuffer>,
): void {
  checkCallback(callback);
  callBack(callback, Promise.resolve(runHkdf([digest, ikm, salt, info, keylen])).then(hkdfResult));
}
