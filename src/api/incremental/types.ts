// The public shapes of a message in pieces.

import type { Bytes, MessageCipher } from '../types.js';

/** A cipher's factory, such as `gcm` or `cbc`. */
export type IncrementalCipher = ((key: Uint8Array, ...rest: never[]) => MessageCipher) & {
  blockSize: number;
};

/** A cipher refuses those that it does not have. */
export interface IncrementalOptions {
  /** For an AEAD: all of the associated data. */
  aad?: Uint8Array | null;
  /** For an AEAD, in bytes. It is never inferred from a tag. */
  tagLength?: number | null;
  /** For `gcm`: allows a `tagLength` of 4 or 8. */
  allowShortTag?: boolean | null;
  /** For `cbc` and `ecb`: leaves out PKCS#7 padding. The message must then be whole blocks. */
  disablePadding?: boolean | null;
}

interface InPieces {
  /**
   * Takes a piece of any length and gives the next bytes of the result: as many as it took, or for
   * `cbc` and `ecb` whole blocks, at most 15 bytes more. They go to the start of `output` if that is
   * given, which may overlap the data.
   */
  update(data: Uint8Array, output?: Uint8Array | null): Bytes;
  /** Wipes the key and any data that is held, without ending the message. */
  destroy(): void;
}

export interface Encryptor<Ending = { ciphertext: Bytes; tag?: Bytes }> extends InPieces {
  /** Gives the last bytes, often none, and an AEAD's tag. Wipes the key. */
  final(): Ending;
}

export interface Decryptor extends InPieces {
  /**
   * Checks an AEAD's tag or the padding, and gives the last bytes, often none. Wipes the key. If it
   * throws, discard all that `update` gave.
   */
  final(tag?: Uint8Array | null): Bytes;
}
