// The hash functions, under the names that OpenSSL gives them.

import { sha512_224, sha512_256 } from '@noble/hashes/sha2.js';
import { defineHash } from '../../api/hash/hash.js';
import { MD5 } from '../../api/kdf/bytes-to-key.js';
import { NO_KERNEL } from '../../engine/kernels/hash.js';
import { type AnyHash, blake2b, sha1, sha224, sha256, sha384, sha512 } from '../../hash.js';
import type { PortableHash } from '../../portable/hash.js';
import { nodeError } from './errors.js';

function withoutKernel(portable: PortableHash): AnyHash {
  const { outputLen, blockLen } = portable;
  return defineHash({ id: NO_KERNEL, outputLen, blockLen, portable });
}

function listHashes(): [AnyHash, ...names: string[]][] {
  /** Old code names a hash by the signature that uses it. */
  const signed = (name: string): string[] => [
    name.replace('/', '-'),
    `RSA-${name.toUpperCase()}`,
    `${name.replace('/', '-')}WithRSAEncryption`,
  ];
  const sha2 = (size: string): string[] => [...signed(`sha${size}`), `sha-${size}`, `sha2-${size}`];
  return [
    [sha1, ...signed('sha1'), 'sha-1', 'RSA-SHA1-2', 'ssl3-sha1'],
    [sha224, ...sha2('224')],
    [sha256, ...sha2('256')],
    [sha384, ...sha2('384')],
    [sha512, ...sha2('512')],
    [withoutKernel(sha512_224), ...sha2('512/224')],
    [withoutKernel(sha512_256), ...sha2('512/256')],
    [blake2b, 'blake2b512', 'blake2b-512'],
    [withoutKernel(MD5), ...signed('md5'), 'ssl3-md5'],
  ];
}

function byLowerCaseName(): Map<string, AnyHash> {
  return new Map(
    listHashes().flatMap(([hash, ...names]) => names.map((name) => [name.toLowerCase(), hash])),
  );
}

const HASHES: Map<string, AnyHash> = /* @__PURE__ */ byLowerCaseName();

export const findHash = (name: string): AnyHash | undefined =>
  HASHES.get(name) ?? HASHES.get(name.toLowerCase());

/** For HMAC and the KDFs. */
export function checkDigest(name: string): AnyHash {
  const found = findHash(name);
  if (found) return found;
  // The name is left out, since a misplaced argument may be a secret.
  throw nodeError('ERR_CRYPTO_INVALID_DIGEST', 'Invalid digest: see getHashes()', TypeError);
}

/** @example getHashes().includes('sha256'); // true */
export function getHashes(): string[] {
  return listHashes()
    .flatMap(([, ...names]) => names)
    .sort();
}
