// Tink's wire format for XChaCha20-Poly1305:
//
//   the byte 1 | the key's id, 4 bytes big-endian | nonce, 24 | ciphertext | tag, 16
//
// What follows the id is what `seal` gives. The prefix only picks the key, and is not authenticated.

import { openFrom, sealBehind } from '../../api/aead/seal.js';
import type { Bytes } from '../../api/types.js';
import { type CodedError, codedError } from '../../base/errors.js';
import { type Keys, writingKey } from './keys.js';

const VERSION = 1;
const PREFIX_BYTES = 5;
/** How much longer a message is than its content. */
export const OVERHEAD: number = PREFIX_BYTES + 24 + 16;

export function sealMessage(keys: Keys, data: unknown, aad: Uint8Array): Bytes {
  const id = keys.current;
  const prefix = new Uint8Array([VERSION, id >>> 24, id >>> 16, id >>> 8, id]);
  return sealBehind(prefix, writingKey(keys), data, aad);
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
  if (id !== undefined && !byId.has(id)) {
    const message = `the message names key ${id}, which the keyring lacks: was it retired, or is it newer?`;
    return Object.assign(codedError('ERR_UNKNOWN_KEY', message), { keyId: id });
  }
  let cause = `it may be damaged, or have another context or purpose, or key ${id} may not be the one that sealed it`;
  if (id === undefined) {
    cause = unprefixed.length
      ? 'it has no key id, and no unprefixed key opens it with this context'
      : 'it has no key id, or is too short. If plain seal() made it, list its key in "unprefixed"';
  }
  const message = `the message cannot be opened: ${cause}. Of Tink's key types, only XChaCha20-Poly1305 is read`;
  return codedError('ERR_AUTHENTICATION', message);
}
