import assert from 'node:assert/strict';
import { createCipheriv, createHash } from 'node:crypto';

export const hex = (text) => new Uint8Array(Buffer.from(text, 'hex'));
export const toHex = (bytes) => Buffer.from(bytes).toString('hex');
export const text = (string) => new TextEncoder().encode(string);
export const concat = (...parts) => new Uint8Array(Buffer.concat(parts));
export const filled = (length, value) => new Uint8Array(length).fill(value);

/** The integers from `start` up to, but not including, `end`. */
export const range = (start, end) => Array.from({ length: end - start }, (_, i) => start + i);

/** A source of random bytes and integers that repeats for the same `seed`. */
export function seeded(seed) {
  const key = createHash('sha256').update(String(seed)).digest();
  const stream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  const bytes = (length) => new Uint8Array(stream.update(Buffer.alloc(length)));
  return { bytes, below: (limit) => Buffer.from(bytes(6)).readUIntLE(0, 6) % limit };
}

/** A copy of `bytes` that starts `offset` bytes into its buffer. */
export function atOffset(bytes, offset) {
  const copy = new Uint8Array(offset + bytes.length).subarray(offset);
  copy.set(bytes);
  return copy;
}

export function withBitFlipped(bytes, bit) {
  const copy = new Uint8Array(bytes);
  copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

/** An array that had `length` bytes before its buffer was transferred away. */
export function detachedBytes(length) {
  const bytes = new Uint8Array(length);
  structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return bytes;
}

/** Quicker than `deepEqual`, and it names the first byte that differs. */
export function assertBytes(actual, expected, what = 'bytes') {
  if (Buffer.compare(actual, expected) === 0) return;
  assert.equal(
    actual.length,
    expected.length,
    `${what}: length ${actual.length}, not ${expected.length}`,
  );
  const at = actual.findIndex((byte, i) => byte !== expected[i]);
  assert.fail(`${what}: byte ${at} of ${actual.length} is ${actual[at]}, not ${expected[at]}`);
}
