// bcrypt (Provos and Mazières, "A Future-Adaptable Password Scheme"), to verify stored hashes.
// `crates/core/src/kdf/bcrypt.rs` has the outline. Blowfish's tables are read at secret addresses,
// as bcrypt requires.
//
// No library fits here: bcryptjs takes only strings, and can be neither stopped nor wiped.

import { PI_DIGITS } from './pi.js';
import type { KdfInputs, Steps } from './steps.js';

/** The state is the P-array, and then the four S-boxes. */
const P_WORDS = 18;
const S1 = P_WORDS;
const S2 = S1 + 256;
const S3 = S2 + 256;
const S4 = S3 + 256;
const STATE_WORDS = S4 + 256;

const CTEXT = 'OrpheanBeholderScryDoubt';

/** `password` has 72 bytes, `salt` 16, and `key` at most 24. */
export function* bcrypt(cost: number, { password, salt }: KdfInputs, key: Uint8Array): Steps {
  const state = initialState();
  const keyWords = wordsOf(password);
  const saltWords = wordsOf(salt);
  const noSalt = new Int32Array(4);
  const ctext = wordsOf(Uint8Array.from(CTEXT, (letter) => letter.charCodeAt(0)));
  const rounds = 2 ** cost;
  try {
    expandKey(state, saltWords, keyWords);
    for (let round = 0; round < rounds; round++) {
      expandKey(state, noSalt, keyWords);
      expandKey(state, noSalt, saltWords);
      yield round / rounds;
    }
    for (let at = 0; at < ctext.length; at += 2) {
      for (let i = 0; i < 64; i++) encrypt(state, ctext[at], ctext[at + 1], ctext, at);
    }
    for (let i = 0; i < key.length; i++) key[i] = ctext[i >> 2] >>> (24 - 8 * (i & 3));
  } finally {
    for (const words of [state, keyWords, ctext]) words.fill(0);
  }
}

function initialState(): Int32Array {
  return Int32Array.from(PI_DIGITS.match(/\w{8}/g) as string[], (word) => parseInt(word, 16));
}

/** Big-endian. */
function wordsOf(bytes: Uint8Array): Int32Array {
  const words = new Int32Array(bytes.length / 4);
  for (let i = 0; i < bytes.length; i++) words[i >> 2] = (words[i >> 2] << 8) | bytes[i];
  return words;
}

/** Adds the key to the P-array, and then replaces all the state by a chain of encryptions. */
function expandKey(state: Int32Array, salt: Int32Array, key: Int32Array): void {
  for (let i = 0; i < P_WORDS; i++) state[i] ^= key[i % key.length];
  let left = 0;
  let right = 0;
  for (let at = 0; at < STATE_WORDS; at += 2) {
    encrypt(state, left ^ salt[at & 2], right ^ salt[(at & 2) + 1], state, at);
    left = state[at];
    right = state[at + 1];
  }
}

/** Blowfish on one block, whose halves go to `output[at]` and the word after it. */
function encrypt(state: Int32Array, l: number, r: number, output: Int32Array, at: number): void {
  let left = l ^ state[0];
  let right = r;
  for (let i = 1; i < 17; i += 2) {
    right = right ^ state[i] ^ f(state, left);
    left = left ^ state[i + 1] ^ f(state, right);
  }
  output[at] = right ^ state[17];
  output[at + 1] = left;
}

function f(state: Int32Array, x: number): number {
  const sum = state[S1 + (x >>> 24)] + state[S2 + ((x >>> 16) & 255)];
  return ((sum ^ state[S3 + ((x >>> 8) & 255)]) + state[S4 + (x & 255)]) | 0;
}
