// What the options of the password KDFs are called in npm's argon2, hash-wasm, node:crypto,
// WebCrypto, crypto-js, libsodium, scrypt-js and their like.

import type { OptionHint } from '../check.js';

const KEY_LENGTH: OptionHint = {
  advice: '"dkLen", the length of the key in bytes',
  names: [
    'hashlen',
    'hashlength',
    'keylen',
    'keylength',
    'keysize',
    'length',
    'outlen',
    'outputlen',
    'outputlength',
    'taglength',
  ],
};

const MEMORY_LIMIT: OptionHint = {
  advice: '"maxmem", the most memory that the costs may ask for, in bytes',
  names: ['maxmemory'],
};

const PROGRESS: OptionHint = {
  advice: '"onProgress", which is told the fraction that is done',
  names: ['progress', 'progresscallback'],
};

const ENCODING: OptionHint = {
  advice: 'a function of fleetcipher/utils to turn the bytes into text',
  names: ['encoding', 'outputtype'],
};

export const ARGON2_HINTS: readonly OptionHint[] = [
  {
    advice: '"m", the memory in KiB',
    names: ['mem', 'memlimit', 'memory', 'memorycost', 'memorysize'],
  },
  {
    advice: '"t", the number of passes',
    names: ['iterations', 'opslimit', 'passes', 'time', 'timecost'],
  },
  { advice: '"p", the number of lanes', names: ['lanes', 'parallelism', 'threads'] },
  { advice: '"key", the secret value', names: ['pepper', 'secret'] },
  { advice: '"personalization", the associated data', names: ['ad', 'associateddata'] },
  {
    advice: 'argon2id, argon2i or argon2d to choose the variant',
    names: ['alg', 'algorithm', 'type', 'variant'],
  },
  KEY_LENGTH,
  MEMORY_LIMIT,
  PROGRESS,
  ENCODING,
];

export const SCRYPT_HINTS: readonly OptionHint[] = [
  {
    advice: '"N", the cost itself, a power of 2',
    names: ['cost', 'costfactor', 'ln', 'logn'],
  },
  { advice: '"r", the block size', names: ['blocksize'] },
  {
    advice: '"p", the number of independent runs',
    names: ['parallelism', 'parallelization'],
  },
  { advice: '"N", "r" and "p" to set the costs', names: ['memlimit', 'opslimit'] },
  KEY_LENGTH,
  MEMORY_LIMIT,
  PROGRESS,
  ENCODING,
];

export const PBKDF2_HINTS: readonly OptionHint[] = [
  { advice: '"c", the number of iterations', names: ['iter', 'iterations', 'rounds'] },
  {
    advice: 'the first argument to choose the hash',
    names: ['digest', 'hash', 'hasher', 'hashfunction'],
  },
  KEY_LENGTH,
  ENCODING,
];
