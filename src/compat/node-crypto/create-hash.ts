// From the arguments of a hash's factory to its object, and the hash of data that is all there.

import { checkHash } from '../../api/hash/hash.js';
import { wipe } from '../../base/bytes.js';
import type { AnyHash } from '../../hash.js';
import {
  checkObject,
  checkString,
  copyKey,
  encodingOption,
  type Options,
  outputLengthOption,
  withData,
} from './arguments.js';
import { Digester } from './digester.js';
import { findEncoding } from './encodings.js';
import { invalidValue, notData } from './errors.js';
import * as objects from './hash-objects.js';
import { checkDigest, findHash } from './hashes.js';
import type {
  CipherKey,
  Data,
  Encoding,
  Hash,
  HashOptions,
  Hmac,
  OneShotOptions,
  Result,
  StreamOptions,
} from './types.js';

function checkMethod(name: string, options: Options): AnyHash {
  const found = findHash(name);
  // Those two options are cSHAKE's.
  if (found && options?.functionName === undefined && options?.customization === undefined) {
    return found;
  }
  throw new Error('Digest method not supported');
}

/** @example createHash('sha256').update('text').digest('hex'); */
export function createHash(algorithm: string, options?: HashOptions): Hash {
  checkString(algorithm, 'algorithm');
  const length = outputLengthOption(options as Options);
  const digester = new Digester(checkHash(checkMethod(algorithm, options as Options)));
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
export function hash(
  algorithm: string,
  data: Data,
  options?: Encoding | OneShotOptions<Encoding>,
): string;
export function hash(
  algorithm: string,
  data: Data,
  options: 'buffer' | OneShotOptions<'buffer'>,
): Result;
export function hash(algorithm: string, data: Data, given: unknown = 'hex'): unknown {
  checkString(algorithm, 'algorithm');
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) throw notData(data);
  const options =
    typeof given === 'string' ? { outputEncoding: given } : checkObject(given, 'options');
  const name = checkString(options.outputEncoding ?? 'hex', 'outputEncoding') || 'utf8';
  if (!findEncoding(name) && name.toLowerCase() !== 'buffer') {
    throw invalidValue('outputEncoding', "an encoding, or 'buffer'");
  }
  const length = outputLengthOption(options);
  const method = checkMethod(algorithm, options);
  if (length !== undefined && length !== method.outputLen) {
    throw new Error(
      `Output length ${length} is invalid for ${algorithm}, which does not support XOF`,
    );
  }
  return objects.presentDigest(withData(data, 'utf8', 'secret', method), name);
}
