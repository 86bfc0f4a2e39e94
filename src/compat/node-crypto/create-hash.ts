// From the arguments of a hash's factory to its object, and the hash of data that is all there.

import { checkHash } from '../../api/hash/hash.js';
import { wipe } from '../../base/bytes.js';
import type { AnyHash } from '../../hash.js';
import {
  checkString,
  copyKey,
  encodingOption,
  type Options,
  outputLengthOption,
  withData,
} from './arguments.js';
import { Digester } from './digester.js';
import { findEncoding } from './encodings.js';
import { invalidValue } from './errors.js';
import * as objects from './hash-objects.js';
import { checkDigest, findHash } from './hashes.js';
import type {
  CipherKey,
  Data,
  Encoding,
  Hash,
  HashOptions,
  Hmac,
  Result,
  StreamOptions,
} from './types.js';

function checkMethod(name: string): AnyHash {
  const found = findHash(name);
  if (!found) throw new Error('Digest method not supported');
  return found;
}

/** @example createHash('sha256').update('text').digest('hex'); */
export function createHash(algorithm: string, options?: HashOptions): Hash {
  checkString(algorithm, 'algorithm');
  const length = outputLengthOption(options as Options);
  const digester = new Digester(checkHash(checkMethod(algorithm)));
  return new objects.Hash(digester, length, options as Options) as unknown as Hash;
}

/** @example createHmac('sha256', key).update('text').digest('base64url'); */
export function createHmac(algorithm: string, key: CipherKey, options?: StreamOptions): Hmac {
  checkString(algorithm, 'algorithm');
  const bytes = copyKey(key, 'key', encodingOption(options as Options));
  try {
    const digester = new Digester(checkHash(checkDigest(algorithm)), bytes);
    return new objects.Hmac(digester, options as Options) as unknown as Hmac;
  } catch (error) {
    wipe(bytes);
    throw error;
  }
}

/**
 * The digest of `data`, by default in hex.
 *
 * @example hash('sha256', 'text', 'base64');
 */
export function hash(algorithm: string, data: Data, outputEncoding?: Encoding): string;
export function hash(algorithm: string, data: Data, outputEncoding: 'buffer'): Result;
export function hash(algorithm: string, data: Data, outputEncoding: unknown = 'hex'): unknown {
  checkString(algorithm, 'algorithm');
  return withData(data, 'utf8', 'secret', (bytes) => {
    const name = checkString(outputEncoding, 'outputEncoding') || 'utf8';
    if (!findEncoding(name) && name.toLowerCase() !== 'buffer') {
      throw invalidValue('outputEncoding', "an encoding, or 'buffer'");
    }
    return objects.presentDigest(checkMethod(algorithm)(bytes), name);
  });
}
