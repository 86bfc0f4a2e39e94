// What the executors on WebCrypto share. It has the processor's AES and SHA instructions, which
// WebAssembly cannot reach. Whatever it refuses or fails at, a bad tag included, our own kernels do
// instead, so results and errors are theirs.

import { inOneTurn, outOfTurn } from '../../event-loop.js';

/** Reads `key` before it returns. Gives nothing if WebCrypto refuses it. */
export async function importKey(
  key: Uint8Array,
  algorithm: string | HmacImportParams,
  ...usages: KeyUsage[]
): Promise<CryptoKey | undefined> {
  try {
    return await crypto.subtle.importKey('raw', key as BufferSource, algorithm, false, usages);
  } catch {
    return undefined;
  }
}

/** The result of a call of WebCrypto's, or nothing if it fails. */
export async function outcomeOf(call: () => Promise<ArrayBuffer>): Promise<Uint8Array | undefined> {
  try {
    return new Uint8Array(await call());
  } catch {
    return undefined;
  }
}

/**
 * Chromium does the work of a call before it returns, so starting one counts against the turn.
 * `check` comes first, and stops the work by throwing.
 */
export async function attempt(
  call: () => Promise<ArrayBuffer>,
  check: () => void,
): Promise<Uint8Array | undefined> {
  return inOneTurn(() => outcomeOf(call), check);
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
