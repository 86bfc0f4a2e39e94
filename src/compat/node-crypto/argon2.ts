// Argon2 (RFC 9106), with Node's names for its parameters.

import { EMPTY, wipe } from '../../base/bytes.js';
import * as kdf from '../../kdf.js';
import { checkInteger, checkObject, checkString, copyBinary, MAX_UINT32 } from './arguments.js';
import { callBack, checkCallback } from './callback.js';
import { invalidValue } from './errors.js';
import { moveToResult } from './results.js';
import type { Argon2Algorithm, Argon2Parameters, Callback, Result } from './types.js';

type Forms<Key> = Record<Argon2Algorithm, (...args: Parameters<typeof kdf.argon2id>) => Key>;

/** Each of `forms` copies its inputs before it returns. */
function run<Key>(forms: Forms<Key>, algorithm: Argon2Algorithm, parameters: unknown): Key {
  if (!Object.keys(forms).includes(checkString(algorithm, 'algorithm'))) {
    throw invalidValue('algorithm', "'argon2d', 'argon2i' or 'argon2id'");
  }
  const given = checkObject(parameters, 'parameters');
  const copies: Uint8Array[] = [];
  function bytes(name: string, absent?: Uint8Array): Uint8Array {
    const { [name]: value = absent } = given;
    const copy = copyBinary(value, `parameters.${name}`);
    copies.push(copy);
    return copy;
  }
  const count = (name: string, min: number, max = MAX_UINT32): number =>
    checkInteger(given[name], `parameters.${name}`, min, max);
  try {
    const [password, salt] = [bytes('message'), bytes('nonce')];
    checkInteger(salt.length, 'parameters.nonce.byteLength', 8, MAX_UINT32);
    const p = count('parallelism', 1, 2 ** 24 - 1);
    return forms[algorithm](password, salt, {
      p,
      dkLen: count('tagLength', 4),
      m: count('memory', 8 * p),
      t: count('passes', 1),
      key: bytes('secret', EMPTY),
      personalization: bytes('associatedData', EMPTY),
      // Node sets no limit of its own.
      maxmem: MAX_UINT32,
    });
  } finally {
    wipe(...copies);
  }
}

/**
 * `message` is the password, `nonce` the salt, and `memory` in KiB.
 *
 * @example
 * argon2Sync('argon2id', { message, nonce, parallelism: 1, tagLength: 32, memory: 65536, passes: 3 });
 */
export function argon2Sync(algorithm: Argon2Algorithm, parameters: Argon2Parameters): Result {
  const forms = { argon2d: kdf.argon2d, argon2i: kdf.argon2i, argon2id: kdf.argon2id };
  return moveToResult(run(forms, algorithm, parameters));
}

/** @example argon2('argon2id', parameters, (error, key) => {}); */
export function argon2(
  algorithm: Argon2Algorithm,
  parameters: Argon2Parameters,
  callback: Callback<Result>,
): void {
  const forms = {
    argon2d: kdf.argon2dAsync,
    argon2i: kdf.argon2iAsync,
    argon2id: kdf.argon2idAsync,
  };
  callBack(checkCallback(callback), run(forms, algorithm, parameters).then(moveToResult));
}
