// Where the engine's memory comes from: results, kept states, scratch buffers and shared memory.

import { EMPTY } from '../base/bytes.js';
import { allocateUninitialised } from './host.js';
import type { Operation } from './operation.js';

/** Below this, the zeroing that is saved costs less than the second view. */
const LEAST_UNINITIALISED_BYTES = 8192;

/** For a result that is either written whole or never given to the caller. It may hold anything. */
export function allocateResult(length: number): Uint8Array<ArrayBuffer> {
  return allocateUninitialised && length >= LEAST_UNINITIALISED_BYTES
    ? new Uint8Array(allocateUninitialised(length))
    : new Uint8Array(length);
}

// Allocating a state, or a job that holds one, costs as much as a short message does, so one of each
// length is kept for the next message. It holds only zeros while it waits.
const spareStates: Map<number, Uint8Array | undefined> = /* @__PURE__ */ new Map();

/** Zeros, which their holder may wipe and drop, or give to `releaseState`. */
export function allocateState(length: number): Uint8Array {
  const spare = spareStates.get(length);
  spareStates.set(length, undefined);
  return spare ?? new Uint8Array(length);
}

/** Wipes the state of `op` and takes it away. Nothing else may refer to it. */
export function releaseState(op: Pick<Operation, 'key'>): void {
  if (op.key.length > 0) spareStates.set(op.key.length, op.key.fill(0));
  op.key = EMPTY;
}

// Scratch buffers are reused, since the system takes several times longer to provide new pages than
// to fill them. Their lengths are multiples of the step, so that similar calls can share them.
const STEP_BYTES = 2 ** 15;
const MOST_POOLED_BYTES = 2 ** 24;
const MOST_IDLE_BYTES = 2 ** 25;

/**
 * Within a page, an allocation often starts 16 bytes after the one before it, or after a cached file.
 * Zen 3 copies between such neighbours five times slower, so a buffer moves on by a cache line.
 */
const SKIPPED_BYTES = 48;

/** The most recently used is last, and the likeliest to be in the processor's cache. */
const idle: ArrayBufferLike[] = [];
let idleBytes = 0;

const isPooled = (length: number): boolean => length >= STEP_BYTES && length <= MOST_POOLED_BYTES;

/** Scratch memory that holds anything but a secret. It need not be given back. */
export function borrow(length: number): Uint8Array {
  if (!isPooled(length)) return allocateResult(length);
  const size = SKIPPED_BYTES + STEP_BYTES * Math.ceil(length / STEP_BYTES);
  let at = idle.length - 1;
  while (at >= 0 && (idle[at].byteLength < size || idle[at].byteLength > 2 * size)) at--;
  if (at < 0) return new Uint8Array(new ArrayBuffer(size), SKIPPED_BYTES, length);
  const [buffer] = idle.splice(at, 1);
  idleBytes -= buffer.byteLength;
  return new Uint8Array(buffer, SKIPPED_BYTES, length);
}

/** Takes what `borrow` gave, once any secret in it is wiped. Nothing may touch it again. */
export function giveBack({ buffer, length }: Uint8Array): void {
  if (!isPooled(length)) return;
  idle.push(buffer);
  idleBytes += buffer.byteLength;
  while (idleBytes > MOST_IDLE_BYTES) idleBytes -= (idle.shift() as ArrayBuffer).byteLength;
}

const sharedBuffers: WeakSet<ArrayBufferLike> = /* @__PURE__ */ new WeakSet();

/** In a `SharedArrayBuffer`, which cannot be detached or shrunk, if the host has those. */
export function allocateShared(length: number): Uint8Array {
  if (!globalThis.SharedArrayBuffer) return new Uint8Array(length);
  const buffer = new SharedArrayBuffer(length);
  sharedBuffers.add(buffer);
  return new Uint8Array(buffer);
}

/** Whether `bytes` lie in shared memory that was allocated here. */
export function isShared(bytes: Uint8Array): boolean {
  return sharedBuffers.has(bytes.buffer);
}
