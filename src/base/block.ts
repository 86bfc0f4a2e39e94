// Constant-time arithmetic on the 16-byte blocks of AES.

export const BLOCK_BYTES = 16;

/** Multiplies the big-endian block at `at` by x in GF(2^128): `dbl` in RFC 5297. */
export function double(bytes: Uint8Array, at = 0): void {
  let carry = -(bytes[at] >> 7) & 0x87;
  for (let i = at + 15; i >= at; i--) {
    const byte = bytes[i];
    bytes[i] = (byte << 1) ^ carry;
    carry = byte >> 7;
  }
}

/** XORs all of `source` into `target` from byte `at`. */
export function xorBytes(target: Uint8Array, source: Uint8Array, at = 0): void {
  for (let i = 0; i < source.length; i++) target[at + i] ^= source[i];
}

/** Adds `amount` to the big-endian number in bytes `start` to `end`, which wraps around. */
export function addTo(bytes: Uint8Array, amount: number, start = 0, end = bytes.length): void {
  let carry = 0;
  for (let i = end - 1; i >= start; i--) {
    carry += bytes[i] + (amount & 0xff);
    bytes[i] = carry;
    carry >>= 8;
    amount = Math.floor(amount / 256);
  }
}

/**
 * A plain copy of a few bytes, with zeros past the end of `bytes`. A view would cost more, because
 * V8 must first move a short array off its heap.
 */
export function copyOf(bytes: Uint8Array, start: number, length: number): Uint8Array {
  const copy = new Uint8Array(length);
  const count = Math.min(length, bytes.length - start);
  for (let i = 0; i < count; i++) copy[i] = bytes[start + i];
  return copy;
}

/** A view of part of `bytes`, or `bytes` itself if that is all of it. */
export function partOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  return end - start === bytes.length ? bytes : bytes.subarray(start, end);
}
