// The interface of the engines for password KDFs, which take a request and not a frame.

import { outOfMemory } from '../../base/errors.js';
import type { Signal } from '../../base/signal.js';
import type { KdfInputs, Steps } from '../../portable/kdf/steps.js';
import * as abi from '../abi.js';
import type { EngineName } from './backend.js';

export type { KdfInputs };

/** KDFs that share a WebAssembly module, and so an engine. */
export interface KdfFamily {
  /** Compiles the module. Builds without WebAssembly have none. */
  readonly wasm: (() => WebAssembly.Module) | undefined;
  /** Set on first use. */
  backend?: KdfBackend;
}

/** A KDF with its costs. */
export interface Kdf {
  /** Left out if the core does not have it, and then every engine runs `portable`. */
  readonly family: KdfFamily | undefined;
  /** Its number, and the fields of its `Costs`, in the core. */
  readonly algorithm: number;
  readonly costs: readonly number[];
  /** The js engine's form of it. */
  portable(inputs: KdfInputs, key: Uint8Array): Steps;
  /** The most threads that it can keep busy. */
  readonly width: number;
  /** About how long it takes. */
  readonly microseconds: number;
  /** How to ask WebCrypto for it, if that has it. */
  readonly webCrypto?: { name: 'PBKDF2'; hash: string; iterations: number };
}

/** A call with every argument checked. */
export interface Derivation {
  readonly kdf: Kdf;
  /** Copies, which `wipeInputs` is called on at the end. */
  readonly inputs: KdfInputs;
  readonly keyLength: number;
  readonly onProgress: ((fraction: number) => void) | undefined;
  readonly signal: Signal;
}

/** A derivation under way. It holds its working memory until `end`. */
export interface KdfRun {
  /** Does a bounded piece of the work, and returns the fraction that is done: 1 only at the end. */
  advance(): number;
  /** Gives up the key. All that `advance` then has left to do is to wipe the memory. */
  abandon(): void;
  /** Wipes whatever is left, and returns the key: zeros unless the work was done in full. */
  end(): Uint8Array;
}

export interface KdfBackend {
  readonly name: EngineName;
  /** On the wasm engine, for an executor that runs it on another thread. */
  readonly module?: WebAssembly.Module;
  begin(derivation: Derivation): KdfRun;
}

/** How the Rust core counts a piece of work. It takes WebAssembly about a millisecond. */
export const PIECE_MICROSECONDS = 400;

/** Calls `make`, in which no code of the caller's runs, so a `RangeError` is a lack of memory. */
export function allocating<Result>(make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw error instanceof RangeError ? outOfMemory() : error;
  }
}

function inOrder({ password, salt, secret, associatedData }: KdfInputs): Uint8Array[] {
  return [password, salt, secret, associatedData];
}

export function wipeInputs({ inputs }: Derivation): void {
  for (const input of inOrder(inputs)) input.fill(0);
}

/** The `Request` of `crates/core/src/kdf/request.rs`. It holds the password: wipe it after use. */
export function encodeRequest(derivation: Derivation, level = 0, threads = 1): Uint8Array {
  const inputs = inOrder(derivation.inputs);
  const lengths = inputs.map(({ length }) => length);
  const size = lengths.reduce((sum, length) => sum + length, abi.REQUEST_INPUTS_AT);
  const request = allocating(() => new Uint8Array(size));
  const view = new DataView(request.buffer);
  const write = (at: number, ...words: number[]): void => {
    for (const [i, word] of words.entries()) view.setUint32(at + 4 * i, word, true);
  };
  write(abi.REQUEST_ALGORITHM_AT, derivation.kdf.algorithm);
  write(abi.REQUEST_LEVEL_AT, level);
  write(abi.REQUEST_THREADS_AT, threads);
  write(abi.REQUEST_KEY_LENGTH_AT, derivation.keyLength);
  write(abi.REQUEST_COSTS_AT, ...derivation.kdf.costs);
  write(abi.REQUEST_INPUT_LENGTHS_AT, ...lengths);
  let at = abi.REQUEST_INPUTS_AT;
  for (const input of inputs) {
    request.set(input, at);
    at += input.length;
  }
  return request;
}
