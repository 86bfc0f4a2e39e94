// Memory that other threads use where it lies.

import { CAN_LOAD_ADDON } from '#native';

const sharedBuffers: WeakSet<ArrayBufferLike> = /* @__PURE__ */ new WeakSet();

/** In a `SharedArrayBuffer`, if the host has those. */
export function allocateShared(length: number): Uint8Array {
  const buffer = new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(length);
  if (CAN_LOAD_ADDON) sharedBuffers.add(buffer);
  return new Uint8Array(buffer);
}

/** For the library's own buffers: shared where there is a pool. WebCrypto refuses such memory. */
export function allocateForExecutors(length: number): Uint8Array {
  return CAN_LOAD_ADDON ? allocateShared(length) : new Uint8Array(length);
}

/** Whether `bytes` lie in memory that was allocated here, on a host that has a pool. */
export function isShared(bytes: Uint8Array): boolean {
  return CAN_LOAD_ADDON && sharedBuffers.has(bytes.buffer);
}
