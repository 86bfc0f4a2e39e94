// BLAKE2b, which takes options where the other hashes take an output.

import { wrongValue } from '../../base/errors.js';
import { type Blake2bParams, beginBlake2b, digestBlake2b } from '../../engine/hash.js';
import { BLAKE2B512 } from '../../engine/kernels/hash.js';
import { checkBytes, checkInteger, checkNoSurplus, checkOptions, checkSized } from '../check.js';
import { FUNCTION, Incremental } from './hash.js';
import type { Blake2b, Blake2bOptions, Bytes, Hasher } from './types.js';

const OPTION_NAMES = ['key', 'dkLen', 'salt', 'personalization'];

/** An empty key is refused: it would give a digest that anyone can compute. */
function checkKey(value: unknown): Uint8Array {
  const key = checkBytes(value, 'key');
  if (key.length < 1 || key.length > 64) throw wrongValue('key', '1 to 64 bytes', key.length);
  return key;
}

function checkParams(options: Blake2bOptions | null | undefined): Blake2bParams {
  const { key, dkLen, salt, personalization } = checkOptions(options, OPTION_NAMES);
  return {
    key: key == null ? undefined : checkKey(key),
    dkLen: checkInteger(dkLen ?? 64, 'dkLen', 1, 64),
    salt: salt == null ? undefined : checkSized(salt, 'salt', [16]),
    personalization:
      personalization == null ? undefined : checkSized(personalization, 'personalization', [16]),
  };
}

export function defineBlake2b(): Blake2b {
  const { outputLen, blockLen } = BLAKE2B512;
  const oneShot = (data: Uint8Array, options?: Blake2bOptions | null, ...surplus: []): Bytes => {
    checkNoSurplus(surplus, 'blake2b(data, options)');
    return digestBlake2b(checkParams(options), checkBytes(data, 'data'));
  };
  const create = (options?: Blake2bOptions | null, ...surplus: []): Hasher => {
    checkNoSurplus(surplus, 'blake2b.create(options)');
    const params = checkParams(options);
    return new Incremental({ outputLen: params.dkLen, blockLen }, beginBlake2b(params));
  };
  return Object.assign(oneShot, { outputLen, blockLen, create, [FUNCTION]: BLAKE2B512 });
}
