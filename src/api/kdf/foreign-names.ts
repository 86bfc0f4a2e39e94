// What the options of the password KDFs are called in npm's argon2, hash-wasm, node:crypto,
// WebCrypto, crypto-js, libsodium, scrypt-js and their like.

import type { ForeignOption, ForeignOptions } from '../foreign-options.js';

const KEY_LENGTH: ForeignOption = {
  ours: 'dkLen',
  advice: 'the length of the key in bytes',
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

const MEMORY_LIMIT: ForeignOption = {
  ours: 'maxmem',
  advice: 'the most memory that the costs may ask for, in bytes',
  names: ['maxmemory'],
};

const PROGRESS: ForeignOption = {
  ours: 'onProgress',
  advice: 'which is told the fraction that is done',
  names: ['progress', 'progresscallback'],
};

const ENCODING: ForeignOption = {
  advice: 'a function of fleetcipher/utils to turn the bytes into text',
  names: ['encoding', 'outputtype'],
};

export const FOREIGN_TO_ARGON2: ForeignOptions = [
  {
    ours: 'm',
    advice: 'the memory in KiB',
    names: ['mem', 'memlimit', 'memory', 'memorycost', 'memorysize'],
  },
  {
    ours: 't',
    advice: 'the number of passes',
    names: ['iterations', 'opslimit', 'passes', 'time', 'timecost'],
  },
  { ours: 'p', advice: 'the number of lanes', names: ['lanes', 'parallelism', 'threads'] },
  { ours: 'key', advice: 'the secret value', names: ['pepper', 'secret'] },
  { ours: 'personalization', advice: 'the associated data', names: ['ad', 'associateddata'] },
  {
    advice: 'argon2id, argon2i or argon2d to choose the variant',
    names: ['alg', 'algorithm', 'type', 'variant'],
  },
  KEY_LENGTH,
  MEMORY_LIMIT,
  PROGRESS,
  ENCODING,
];

export const FOREIGN_TO_SCRYPT: ForeignOptions = [
  {
    ours: 'N',
    advice: 'the cost itself, a power of 2',
    names: ['cost', 'costfactor', 'ln', 'logn'],
  },
  { ours: 'r', advice: 'the block size', names: ['blocksize'] },
  {
    ours: 'p',
    advice: 'the number of independent runs',
    names: ['parallelism', 'parallelization'],
  },
  { advice: '"N", "r" and "p" to set the costs', names: ['memlimit', 'opslimit'] },
  KEY_LENGTH,
  MEMORY_LIMIT,
  PROGRESS,
  ENCODING,
];

export const FOREIGN_TO_PBKDF2: ForeignOptions = [
  { ours: 'c', advice: 'the number of iterations', names: ['iter', 'iterations', 'rounds'] },
  {
    advice: 'the first argument to choose the hash',
    names: ['digest', 'hash', 'hasher', 'hashfunction'],
  },
  KEY_LENGTH,
  ENCODING,
];
