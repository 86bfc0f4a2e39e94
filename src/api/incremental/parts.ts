// What a cipher's factory carries, so that `fleetcipher/incremental` need import no cipher.

import type { Algorithm, Operation } from '../../engine/operation.js';
import type { AnyScheme } from '../aead/message.js';

/**
 * A registered symbol, so that a factory from `require` works with an `encryptor` from `import`.
 * Two releases can meet that way too, so a change to `Parts` or `Operation` needs a new name.
 */
export const PARTS: unique symbol = /* @__PURE__ */ Symbol.for('fleetcipher.parts');

/** That of the factory's own copy of the library, since a js kernel works only in its own frame. */
export type Perform = (op: Operation) => boolean;

export interface AeadParts {
  readonly perform: Perform;
  readonly scheme: AnyScheme;
  /** For a nonce that does not have the usual length. */
  readonly otherNonces?: AnyScheme;
}

/** A mode of AES that does not authenticate. */
export interface ModeParts {
  readonly perform: Perform;
  readonly encryption: Algorithm;
  readonly decryption: Algorithm;
  readonly hasNonce: boolean;
  readonly takesWholeBlocks: boolean;
}

export type Parts = AeadParts | ModeParts;
