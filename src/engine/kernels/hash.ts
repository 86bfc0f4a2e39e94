import { blake2b } from '@noble/hashes/blake2.js';
import { sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import wasm from '#wasm/hash';
import { OUTSIDE_FRAME, type PortableHash } from '../../portable/hash.js';
import * as abi from '../abi.js';
import type { Family } from '../backends/backend.js';
import type { Kernel } from './kernel.js';

export const HASH: Family = { wasm };

/** The steps of a message in one call. */
export const WHOLE: number = abi.KEY | abi.START | abi.AUTHENTICATE | abi.FINISH;

/** The room for a key in a frame, and the shortest block. The rest of one goes as the nonce. */
export const KEY_ROOM = 64;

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

/** The `id` of a hash function that the core lacks. Every engine runs its `portable`. */
export const NO_KERNEL = 0xffffffff;

export interface HashFunction {
  readonly id: number;
  readonly outputLen: number;
  readonly blockLen: number;
  readonly portable: PortableHash;
}

export const SHA1: HashFunction = { id: abi.SHA1, outputLen: 20, blockLen: 64, portable: sha1 };
export const SHA224: HashFunction = {
  id: abi.SHA224,
  outputLen: 28,
  blockLen: 64,
  portable: sha224,
};
export const SHA256: HashFunction = {
  id: abi.SHA256,
  outputLen: 32,
  blockLen: 64,
  portable: sha256,
};
export const SHA384: HashFunction = {
  id: abi.SHA384,
  outputLen: 48,
  blockLen: 128,
  portable: sha384,
};
export const SHA512: HashFunction = {
  id: abi.SHA512,
  outputLen: 64,
  blockLen: 128,
  portable: sha512,
};
export const BLAKE2B512: HashFunction = {
  id: abi.BLAKE2B512,
  outputLen: 64,
  blockLen: 128,
  portable: blake2b,
};
