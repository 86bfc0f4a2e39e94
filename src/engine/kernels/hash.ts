import { blake2b } from '@noble/hashes/blake2.js';
import { sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import wasm from '#wasm/hash';
import { OUTSIDE_FRAME, type PortableHash } from '../../portable/hash.js';
import * as abi from '../abi.js';
import type { Family } from '../backends/backend.js';
import type { Kernel } from '../operation.js';

export const HASH: Family = { wasm };

// Both take the number of a hash function as their option. With the tag first, a digest lies at
// one place in the frame whatever the message's length, and the view of it is made once.
export const DIGEST: Kernel = {
  family: HASH,
  definition: abi.DIGEST,
  portable: OUTSIDE_FRAME,
  tagFirst: true,
};
export const HMAC: Kernel = {
  family: HASH,
  definition: abi.HMAC,
  portable: OUTSIDE_FRAME,
  tagFirst: true,
};

/**
 * With a key or other parameters. The option is the digest's length, and the nonce is the salt and
 * then the personalization.
 */
export const BLAKE2B: Kernel = {
  family: HASH,
  definition: abi.BLAKE2B,
  portable: OUTSIDE_FRAME,
  tagFirst: true,
};

/** HKDF-Expand as a keystream. The key is the PRK, and the nonce is the info. */
export const HKDF_SHA256: Kernel = {
  family: HASH,
  definition: abi.HKDF_SHA256,
  portable: OUTSIDE_FRAME,
};

/** The `id` of a hash function that the core lacks. Every engine runs its `portable`. */
export const NO_KERNEL = -1;

export interface HashFunction extends abi.HashDefinition {
  readonly portable: PortableHash;
  /** Left out if WebCrypto does not have it. */
  readonly webCryptoName?: string;
}

function row(hash: abi.HashDefinition, portable: PortableHash, name?: string): HashFunction {
  return { ...hash, portable, webCryptoName: name };
}

export const SHA1: HashFunction = /* @__PURE__ */ row(abi.SHA1, sha1, 'SHA-1');
export const SHA224: HashFunction = /* @__PURE__ */ row(abi.SHA224, sha224);
export const SHA256: HashFunction = /* @__PURE__ */ row(abi.SHA256, sha256, 'SHA-256');
export const SHA384: HashFunction = /* @__PURE__ */ row(abi.SHA384, sha384, 'SHA-384');
export const SHA512: HashFunction = /* @__PURE__ */ row(abi.SHA512, sha512, 'SHA-512');
export const BLAKE2B512: HashFunction = /* @__PURE__ */ row(abi.BLAKE2B512, blake2b);
