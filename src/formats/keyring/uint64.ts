// A whole number below 2^53, as 8 big-endian bytes in front of other data.

import { joinBytes } from '../../base/bytes.js';

export const UINT64_BYTES = 8;

export function withUint64(value: number, ...rest: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(UINT64_BYTES);
  for (let i = UINT64_BYTES - 1, left = value; left > 0; i--, left = Math.floor(left / 256)) {
    bytes[i] = left % 256;
  }
  return joinBytes([bytes, ...rest]);
}

export function uint64At(bytes: Uint8Array): number {
  let value = 0;
  for (let i = 0; i < UINT64_BYTES; i++) value = 256 * value + bytes[i];
  return value;
}
