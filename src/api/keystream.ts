import { isShifted } from '../base/bytes.js';
import { overLimit, wrongValue } from '../base/errors.js';
import { checkBytes, checkInteger, checkNoSurplus, outputFor } from './check.js';
import { Lifetime } from './lifetime.js';
import type { Bytes, Keystream } from './types.js';

/** A stream cipher with its key and nonce. */
export interface KeystreamSource {
  /** The bytes of keystream that there are: a multiple of `SPARE_BYTES`. */
  readonly length: bigint;
  /** XORs `input` with the keystream from byte `position`, a multiple of `SPARE_BYTES`. */
  apply(position: bigint, input: Uint8Array, output: Uint8Array): void;
  /** Wipes the key. */
  destroy(): void;
}

/** Short calls draw on this much keystream at a time, so that most never reach the engine. */
const SPARE_BYTES = 256;

export function keystream(source: KeystreamSource): Keystream {
  const spare = new Uint8Array(SPARE_BYTES);
  let sparePosition = -1n;
  let position = 0n;
  const lifetime = new Lifetime('the keystream', () => {
    spare.fill(0);
    source.destroy();
  });

  /** XORs from byte `at` to the end of the data or of the spare bytes, and returns where that is. */
  function useSpare(input: Uint8Array, output: Uint8Array, at: number): number {
    const offset = Number(position % BigInt(SPARE_BYTES));
    if (sparePosition !== position - BigInt(offset)) {
      sparePosition = position - BigInt(offset);
      source.apply(sparePosition, spare.fill(0), spare);
    }
    const length = Math.min(SPARE_BYTES - offset, input.length - at);
    for (let i = 0; i < length; i++) output[at + i] = input[at + i] ^ spare[offset + i];
    position += BigInt(length);
    return at + length;
  }

  function xor(data: unknown, output: unknown): Bytes {
    let input = checkBytes(data, 'data');
    const { length } = input;
    const left = source.length - position;
    if (length > left) throw overLimit('data', `the ${left} bytes of keystream left`, length);
    const result = outputFor(length, output);
    if (output != null && isShifted(input, result)) {
      result.set(input);
      input = result;
    }
    let at = length > 0 && position % BigInt(SPARE_BYTES) ? useSpare(input, result, 0) : 0;
    const end = length - ((length - at) % SPARE_BYTES);
    if (at < end) {
      source.apply(position, input.subarray(at, end), result.subarray(at, end));
      position += BigInt(end - at);
      at = end;
    }
    if (at < length) useSpare(input, result, at);
    return result;
  }

  function seek(byteOffset: unknown): void {
    const target =
      typeof byteOffset === 'bigint' ? byteOffset : BigInt(checkInteger(byteOffset, 'byteOffset'));
    if (target < 0) throw wrongValue('byteOffset', 'at least 0', target);
    if (target > source.length) throw overLimit('byteOffset', source.length, target);
    position = target;
  }

  return {
    xor(data, output, ...surplus: []) {
      checkNoSurplus(surplus, 'xor(data, output)');
      return lifetime.use(() => xor(data, output));
    },
    seek(byteOffset, ...surplus: []) {
      checkNoSurplus(surplus, 'seek(byteOffset)');
      lifetime.use(() => seek(byteOffset));
    },
    destroy: () => lifetime.end(),
  };
}
