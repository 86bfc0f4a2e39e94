import { allocateShared } from '../engine/memory.js';
import { checkInteger, checkNoSurplusButIndex } from './check.js';

/**
 * Zeroed bytes that the thread pool uses without a copy, as it does any view of them. Do not touch
 * them until the call's promise settles. They lie in a `SharedArrayBuffer` if the host has those.
 * Such memory is slow to be collected, so allocate once and reuse it.
 *
 * @example
 * const buffer = allocShared(data.length + 16);
 * buffer.set(data);
 * await gcm(key, nonce).encryptAsync(buffer.subarray(0, data.length), buffer);
 */
export function allocShared(length: number, ...surplus: []): Uint8Array {
  checkNoSurplusButIndex(surplus, 'allocShared(length)');
  return allocateShared(checkInteger(length, 'length'));
}
