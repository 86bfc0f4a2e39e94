import { outOfMemory } from '../../../base/errors.js';
import { type Derivation, encodeRequest } from './request.js';
import { allocating, errorFor, type KdfRun, PIECE_MICROSECONDS } from './run.js';

/** What `crates/wasm/src/kdf.rs` exports and describes. Addresses come as signed numbers. */
export interface KdfExports {
  readonly memory: WebAssembly.Memory;
  reserve(length: number): number;
  begin(): number;
  advance(microseconds: number): number;
  abandon(): void;
  key(): number;
  end(): void;
}

/** Takes a new instance for itself, since a memory that has grown can never shrink. */
export function beginInWasm(instance: WebAssembly.Instance, derivation: Derivation): KdfRun {
  const exports = instance.exports as unknown as KdfExports;
  const bytesAt = (address: number, length: number) =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);

  const key = allocating(() => new Uint8Array(derivation.keyLength));
  const request = allocating(() => encodeRequest(derivation));
  const address = exports.reserve(request.length);
  if (address !== 0) bytesAt(address, request.length).set(request);
  request.fill(0);
  if (address === 0) throw outOfMemory();
  const failure = exports.begin();
  if (failure !== 0) {
    exports.end();
    throw errorFor(failure);
  }

  return {
    advance: () => exports.advance(PIECE_MICROSECONDS),
    abandon: exports.abandon,
    end() {
      if (exports.key() !== 0) key.set(bytesAt(exports.key(), key.length));
      exports.end();
      return key;
    },
  };
}
