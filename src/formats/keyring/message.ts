// Tink's wire format for XChaCha20-Poly1305:
//
//   the byte 1 | the key's id, 4 bytes big-endian | nonce, 24 | ciphertext | tag, 16
//
// What follows the id is what `seal` gives. The prefix only picks the key, and is not authenticated.

import { openFrom } from '../../api/aead/seal.js';
import type { Bytes } from '../../api/types.js';
import { type CodedError, codedError } from '../../base/errors.js';
import type { Keys } from './keys.js';

const VERSION = 1;
const PREFIX_BYTES = 5;
/** How much longer a message is than its content. */
export const OVERHEAD: number = PREFIX_BYTES + 24 + 16;

export function prefixFor(id: number): Uint8Array {
  return Uint8Array.of(VERSION, id >>> 24, id >>> 16, id >>> 8, id);
}

/** The id that `message` claims, if it has a prefix. */
export function idOf(message: Uint8Array): number | undefined {
  if (message.length < OVERHEAD || message[0] !== VERSION) return undefined;
  return ((message[1] << 24) | (message[2] << 16) | (message[3] << 8) | message[4]) >>> 0;
}

/**
 * Tries the key that the prefix names, and then each unprefixed key. A message without a prefix
 * begins with its random nonce, which can look like any prefix, so none rules those keys out.
 */
export function openMessage(keys: Keys, message: Uint8Array, aad: Uint8Array): Bytes {
  const id = idOf(message);
  const named = id === undefined ? undefined : keys.byId.get(id);
  let data = named && tryToOpen(PREFIX_BYTES, named, message, aad);
  for (const key of keys.unprefixed) data ??= tryToOpen(0, key, message, aad);
  if (data) return data;
  throw refusal(keys, id);
}

function tryToOpen(
  start: number,
  key: Uint8Array,
  message: Uint8Array,
  aad: Uint8Array,
): Bytes | undefined {
  try {
    return openFrom(start, key, message, aad);
  } catch (error) {
    if ((error as CodedError).code === 'ERR_AUTHENTICATION') return undefined;
    throw error;
  }
}

function refusal({ byId, unprefixed }: Keys, id: number | undefined): CodedError {
  if (id === undefined) {
    const cause = unprefixed.length
      ? 'it has no key id, and no unprefixed key opens it with this context'
      : 'it has no key id, or is cut short. If plain seal() made it, list its key in "unprefixed"';
    return codedError('ERR_AUTHENTICATION', `the message cannot be opened: ${cause}`);
  }
  if (byId.has(id)) {
    const cause = `it is damaged, or has another context, or key ${id} is not the one that sealed it`;
    return codedError('ERR_AUTHENTICATION', `the message cannot be opened: ${cause}`);
  }
  const message = `the message names key ${id}, which the keyring lacks: was it retired, or is it newer?`;
  return Object.assign(codedError('ERR_UNKNOWN_KEY', message), { keyId: id });
}
