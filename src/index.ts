/** The short way in: make a key, seal, open. @module */

import { openAll, sealAll } from './api/aead/many.js';
import { completeAsync } from './api/aead/message.js';
import { openFrom, prepareOpen, prepareSeal, SEAL, sealBehind } from './api/aead/seal.js';
import {
  checkNoSurplus,
  checkNotZeros,
  checkSized,
  isFromIteration,
  signalOf,
} from './api/check.js';
import { randomBytes } from './api/random.js';
import type { AsyncOptions, Bytes } from './api/types.js';
import { EMPTY } from './base/bytes.js';
import { backendFor, skippedFor } from './engine/backends/select.js';
import { CHACHA } from './engine/kernels/chacha.js';

export type { AsyncOptions, Bytes } from './api/types.js';
export type { CodedError, ErrorCode } from './base/errors.js';

function checkSealingKey(key: unknown): Uint8Array {
  return checkNotZeros(checkSized(key, 'key', SEAL.keyLengths), 'key');
}

/** A random 32-byte key. */
export function generateKey(...surplus: []): Bytes {
  // As a callback of `map` it is given an element first.
  if (!isFromIteration(surplus.slice(1))) checkNoSurplus(surplus, 'generateKey()');
  return randomBytes(32);
}

/**
 * Encrypts with XChaCha20-Poly1305 under a random nonce, and returns nonce, ciphertext and tag:
 * 40 bytes more than `data`. `aad` is authenticated but not included.
 *
 * @example
 * const sealed = seal(key, data);
 */
export function seal(
  key: Uint8Array,
  data: Uint8Array,
  aad?: Uint8Array | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'seal(key, data, aad)');
  return sealBehind(EMPTY, checkSealingKey(key), data, aad);
}

/**
 * Decrypts what `seal` made. Throws `ERR_AUTHENTICATION` if the key, the AAD or any byte differs.
 *
 * @example
 * const data = open(key, sealed);
 */
export function open(
  key: Uint8Array,
  sealed: Uint8Array,
  aad?: Uint8Array | null,
  ...surplus: []
): Bytes {
  checkNoSurplus(surplus, 'open(key, sealed, aad)');
  return openFrom(0, key, sealed, aad);
}

/** The associated data of a list of messages: the same bytes for all, or one entry for each. */
export type AadOfMany = Uint8Array | readonly (Uint8Array | null | undefined)[] | null;

/**
 * What `seal` gives for each message, several times faster when they are short. The results may be
 * views of one buffer, which holds nothing else.
 *
 * @example
 * const sealed = sealMany(key, rows, rowIds);
 */
export function sealMany(
  key: Uint8Array,
  messages: readonly Uint8Array[],
  aad?: AadOfMany,
  ...surplus: []
): Bytes[] {
  checkNoSurplus(surplus, 'sealMany(key, messages, aad)');
  return sealAll(checkSealingKey(key), messages, aad);
}

/**
 * What `open` gives for each message, or else nothing: the error's `index` is the first bad one. The
 * results may be views of one buffer, which holds nothing else.
 *
 * @example
 * const rows = openMany(key, sealed, rowIds);
 */
export function openMany(
  key: Uint8Array,
  sealed: readonly Uint8Array[],
  aad?: AadOfMany,
  ...surplus: []
): Bytes[] {
  checkNoSurplus(surplus, 'openMany(key, sealed, aad)');
  return openAll(key, sealed, aad);
}

/** As `seal`, without blocking the event loop. */
export async function sealAsync(
  key: Uint8Array,
  data: Uint8Array,
  aad?: Uint8Array | null,
  options?: AsyncOptions | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'sealAsync(key, data, aad, options)');
  const [sealed, op] = prepareSeal(checkSealingKey(key), data, aad);
  await completeAsync(SEAL, signalOf(options), op);
  return sealed;
}

/** As `open`, without blocking the event loop. */
export async function openAsync(
  key: Uint8Array,
  sealed: Uint8Array,
  aad?: Uint8Array | null,
  options?: AsyncOptions | null,
  ...surplus: []
): Promise<Bytes> {
  checkNoSurplus(surplus, 'openAsync(key, sealed, aad, options)');
  return completeAsync(SEAL, signalOf(options), prepareOpen(key, sealed, aad));
}

export interface EngineInfo {
  name: 'native' | 'wasm' | 'js';
  /** The instruction set in use. */
  isa: string;
  /** Why each faster engine was passed over. */
  skipped: string[];
}

/**
 * Which engine runs the ciphers here.
 *
 * @example
 * engine(); // { name: 'native', isa: 'avx2', skipped: [] }
 */
export function engine(): EngineInfo {
  const { name, isa } = backendFor(CHACHA);
  return { name, isa, skipped: skippedFor(CHACHA) };
}
