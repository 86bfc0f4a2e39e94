// What the readers of all password strings share.

import { base64ToBytes } from '../../api/text/base64.js';
import { equal, wipedAfter } from '../../base/bytes.js';
import { type CodedError, codedError } from '../../base/errors.js';
import { deriveAsync } from '../../engine/async/derivation.js';
import type { Derivation } from '../../engine/backends/derivation.js';
import type { Costs } from './costs.js';

/** The arguments of a login. The arrays are copies, which last until it is over. */
export interface Attempt {
  readonly password: Uint8Array;
  /** Empty if there is none. */
  readonly secret: Uint8Array;
  readonly maxMemory: number;
  readonly signal: AbortSignal | undefined;
}

/** A string that has been read. Its costs are valid, and may yet be far too high to run. */
export interface StoredHash {
  /** It lets its holder test guesses, so the caller wipes it. */
  readonly hash: Uint8Array;
  /** The costs for which `hashPassword` writes such a string, if it does for any. */
  readonly costs?: Costs | undefined;
  /** Throws at once, before any work, if the costs are past their limits. */
  verify(attempt: Attempt): Promise<boolean>;
}

export const CUT_SHORT = 'Is it cut short by its column?';

/** Whether the derived key begins with `hash`. */
export async function derives(derivation: Derivation, hash: Uint8Array): Promise<boolean> {
  return wipedAfter(await deriveAsync(derivation), (key) =>
    equal(key.subarray(0, hash.length), hash),
  );
}

/** @param scheme With its article, as in "an Argon2". */
export function malformed(scheme: string, cause: string): CodedError {
  return codedError('ERR_FORMAT', `"stored" is ${scheme} hash that cannot be read: ${cause}`);
}

export function integerIn(scheme: string, name: string, field = ''): number {
  if (/^[1-9]\d*$/.test(field)) return Number(field);
  throw malformed(scheme, `its "${name}" is not a positive integer`);
}

export function bytesIn(scheme: string, name: string, field: string, least: number): Uint8Array {
  let bytes: Uint8Array;
  try {
    bytes = base64ToBytes(field);
  } catch {
    throw malformed(scheme, `its ${name} is not base64. ${CUT_SHORT}`);
  }
  if (bytes.length >= least) return bytes;
  bytes.fill(0);
  throw malformed(scheme, `its ${name} has under ${least} bytes. ${CUT_SHORT}`);
}

export function checkFieldCount(scheme: string, fields: readonly string[], count: number): void {
  if (fields.length < count) throw malformed(scheme, `it has too few fields. ${CUT_SHORT}`);
  if (fields.length > count) throw malformed(scheme, 'it has too many fields');
}
