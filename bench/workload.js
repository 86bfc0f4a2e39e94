// Inputs that the suites share.

import { randomFillSync } from 'node:crypto';

export const KiB = 1024;
export const MiB = 1024 * KiB;
export const SIZES = [64, KiB, 16 * KiB, MiB];

/** @param {number} bytes */
export function sizeName(bytes) {
  if (bytes >= MiB) return `${bytes / MiB} MiB`;
  return bytes >= KiB ? `${bytes / KiB} KiB` : `${bytes} B`;
}

/** A `Buffer`, which every peer accepts, with memory of its own. @param {number} length */
export const random = (length) => randomFillSync(Buffer.alloc(length));

/**
 * Two values that calls alternate between.
 *
 * @template T @param {(turn: number) => T} make @returns {(turn: number) => T}
 */
export function alternating(make) {
  const values = [make(0), make(1)];
  return (turn) => values[turn & 1];
}
