import { allowedLevel, loadAddon } from '../addon.js';
import { type Derivation, encodeRequest } from './request.js';
import { allocating, errorFor, type KdfRun, PIECE_MICROSECONDS } from './run.js';

/** What `crates/node/src/derivations.rs` exports and describes. */
interface KdfAddon {
  beginDerivation(request: Uint8Array): number;
  advanceDerivation(number: number, microseconds: number): number;
  queueDerivation(number: number, microseconds: number): Promise<void>;
  abandonDerivation(number: number): void;
  endDerivation(number: number, key: Uint8Array): void;
}

export interface NativeRun extends KdfRun {
  /** Has `threads` of the host's pool work for about so long each, and then is as `advance`. */
  advanceOnPool(threads: number, microseconds: number): Promise<number>;
}

let level: number | undefined;

/** `threads` is the most that will work on it at once. */
export function beginInAddon(derivation: Derivation, threads = 1): NativeRun {
  const addon = loadAddon() as unknown as KdfAddon;
  level ??= allowedLevel();
  const key = allocating(() => new Uint8Array(derivation.keyLength));
  const request = allocating(() => encodeRequest(derivation, level, threads));
  const number = addon.beginDerivation(request);
  request.fill(0);
  // scrypt takes its memory once for each thread, and there may be enough for one.
  if (number < 0 && threads > 1) return beginInAddon(derivation);
  if (number < 0) throw errorFor(-number);

  return {
    advance: () => addon.advanceDerivation(number, PIECE_MICROSECONDS),
    async advanceOnPool(count, microseconds) {
      const length = Math.min(count, threads);
      await Promise.all(Array.from({ length }, () => addon.queueDerivation(number, microseconds)));
      return addon.advanceDerivation(number, 0);
    },
    abandon: () => addon.abandonDerivation(number),
    end() {
      addon.endDerivation(number, key);
      return key;
    },
  };
}
