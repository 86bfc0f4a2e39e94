// What a password KDF is asked to do, and that request as the Rust core reads it.

import type { Signal } from '../../../base/signal.js';
import type { Argon2Costs } from '../../../portable/kdf/argon2.js';
import type { ScryptCosts } from '../../../portable/kdf/scrypt.js';
import type { KdfInputs, Steps } from '../../../portable/kdf/steps.js';
import * as abi from '../../abi.js';

export type { KdfInputs };

/** A KDF with its costs. PBKDF2's `hash` is a number from the ABI. */
export type Kdf = (
  | { readonly name: 'pbkdf2'; readonly hash: number; readonly c: number }
  | ({ readonly name: 'scrypt' } & ScryptCosts)
  | Argon2Costs
) & {
  /** The most threads that it can keep busy. */
  readonly width: number;
  /** The js engine's form of it. */
  portable(inputs: KdfInputs, key: Uint8Array): Steps;
};

/** A call with every argument checked. */
export interface Derivation {
  readonly kdf: Kdf;
  /** Copies, which `wipeInputs` is called on at the end. */
  readonly inputs: KdfInputs;
  readonly keyLength: number;
  readonly onProgress: ((fraction: number) => void) | undefined;
  readonly signal: Signal;
}

const inOrder = ({ password, salt, secret, associatedData }: KdfInputs): Uint8Array[] => [
  password,
  salt,
  secret,
  associatedData,
];

export function wipeInputs({ inputs }: Derivation): void {
  for (const input of inOrder(inputs)) input.fill(0);
}

/** The core has PBKDF2 over SHA-1 and SHA-2 only. */
export const isInCore = (kdf: Kdf): boolean => kdf.name !== 'pbkdf2' || kdf.hash <= abi.SHA512;

/** The algorithm's number, and the fields of its `Costs` in the core. */
function numbersOf(kdf: Kdf): [algorithm: number, costs: number[]] {
  if (kdf.name === 'pbkdf2') return [abi.PBKDF2, [kdf.hash, kdf.c]];
  if (kdf.name === 'scrypt') return [abi.SCRYPT, [Math.round(Math.log2(kdf.N)), kdf.r, kdf.p]];
  const variants = { argon2d: abi.ARGON2D, argon2i: abi.ARGON2I, argon2id: abi.ARGON2ID };
  return [variants[kdf.name], [kdf.t, kdf.m, kdf.p, kdf.version]];
}

/** The `Request` of `crates/core/src/kdf/request.rs`. It holds the password: wipe it after use. */
export function encodeRequest(derivation: Derivation, level = 0, threads = 1): Uint8Array {
  const inputs = inOrder(derivation.inputs);
  const lengths = inputs.map(({ length }) => length);
  const request = new Uint8Array(
    lengths.reduce((sum, length) => sum + length, abi.REQUEST_INPUTS_AT),
  );
  const view = new DataView(request.buffer);
  const write = (at: number, ...words: number[]): void => {
    for (const [i, word] of words.entries()) view.setUint32(at + 4 * i, word, true);
  };
  const [algorithm, costs] = numbersOf(derivation.kdf);
  write(abi.REQUEST_ALGORITHM_AT, algorithm);
  write(abi.REQUEST_LEVEL_AT, level);
  write(abi.REQUEST_THREADS_AT, threads);
  write(abi.REQUEST_KEY_LENGTH_AT, derivation.keyLength);
  write(abi.REQUEST_COSTS_AT, ...costs);
  write(abi.REQUEST_INPUT_LENGTHS_AT, ...lengths);
  let at = abi.REQUEST_INPUTS_AT;
  for (const input of inputs) {
    request.set(input, at);
    at += input.length;
  }
  return request;
}
