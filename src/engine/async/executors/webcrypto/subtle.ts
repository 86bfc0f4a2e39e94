// What the executors on WebCrypto share. It has the processor's AES and SHA instructions, which
// WebAssembly cannot reach. Whatever it refuses or fails at, a bad tag included, our own kernels do
// instead, so results and errors are theirs.

import * as abi from '../../../abi.js';
import { setting } from '../../../backends/environment.js';
import { inOneTurn, outOfTurn } from '../../turns.js';

/** On less data than this, a call of Firefox's takes longer than our kernels do. */
export const LEAST_CALL_BYTES = 16384;
/** The same for a message, which must also be copied, have its key imported, and be wiped. */
export const LEAST_MESSAGE_BYTES = 65536;

export const HASH_NAMES: Record<number, string | undefined> = {
  [abi.SHA1]: 'SHA-1',
  [abi.SHA256]: 'SHA-256',
  [abi.SHA384]: 'SHA-384',
  [abi.SHA512]: 'SHA-512',
};

/** An insecure origin has none. A user who has chosen an engine gets that one alone. */
export function hasWebCrypto(): boolean {
  return globalThis.crypto?.subtle !== undefined && !setting('FLEETCIPHER_ENGINE');
}

/** Reads `key` before it returns. */
export async function importKey(
  key: Uint8Array,
  algorithm: string | HmacImportParams,
  ...usages: KeyUsage[]
): Promise<CryptoKey> {
  return crypto.subtle.importKey('raw', key as BufferSource, algorithm, false, usages);
}

/** The result of a call of WebCrypto's, or nothing if it fails. */
export async function outcomeOf(call: () => Promise<ArrayBuffer>): Promise<Uint8Array | undefined> {
  try {
    return new Uint8Array(await call());
  } catch {
    return undefined;
  }
}

/** Chromium does the work of a call before it returns, so starting one counts against the turn. */
export async function inItsTurn<Result>(
  start: () => Promise<Result>,
  check: () => void,
): Promise<Result> {
  return inOneTurn(start, check);
}

/** `check` comes first, and stops the work by throwing. */
export function attempt(
  call: () => Promise<ArrayBuffer>,
  check: () => void,
): Promise<Uint8Array | undefined> {
  return inItsTurn(() => outcomeOf(call), check);
}

/** Lets `deliver` copy from a result of WebCrypto's, and wipes it however that ends. */
export function consume(result: Uint8Array, deliver: () => void): void {
  outOfTurn(() => {
    try {
      deliver();
    } finally {
      result.fill(0);
    }
  });
}
