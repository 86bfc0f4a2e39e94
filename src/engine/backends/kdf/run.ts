// The interface of the engines for password KDFs, which do not go through a frame.

import { outOfMemory, refusedByEngine } from '../../../base/errors.js';
import { OUT_OF_MEMORY } from '../../abi.js';
import type { EngineName } from '../backend.js';
import type { Derivation } from './request.js';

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
  begin(derivation: Derivation): KdfRun;
}

/** How the Rust core counts a piece of work. It takes WebAssembly about a millisecond. */
export const PIECE_MICROSECONDS = 400;

/** For a `Failure` of the core. The arguments were checked, so it should refuse none. */
export const errorFor = (failure: number): Error =>
  failure === OUT_OF_MEMORY ? outOfMemory() : refusedByEngine();

/** Calls `make`, in which no code of the caller's runs, so a `RangeError` is a lack of memory. */
export function allocating<Result>(make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw error instanceof RangeError ? outOfMemory() : error;
  }
}
