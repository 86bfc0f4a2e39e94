/** Random bytes, managed nonces, base64, and the helpers of `@noble/ciphers/utils.js`. @module */

import type { Bytes, CipherWithOutput } from './api/types.js';

export * from './api/aead/managed-nonce.js';
export { randomBytes } from './api/random.js';
export { allocShared } from './api/shared.js';
export { base64ToBytes, bytesToBase64, bytesToBase64url } from './api/text/base64.js';
export { bytesToHex, hexToBytes } from './api/text/hex.js';
export type * from './api/types.js';
export * from './api/utf8.js';
export { isBytes, overlaps as overlapBytes } from './base/bytes.js';
export * from './compat/noble/arrays.js';
export * from './compat/noble/assertions.js';
export * from './compat/noble/numbers.js';
export * from './compat/noble/text.js';
export * from './compat/noble/wrappers.js';

export type ARXCipher = ((
  key: Uint8Array,
  nonce: Uint8Array,
  aad?: Uint8Array,
) => CipherWithOutput) & {
  blockSize: number;
  nonceLength: number;
  tagLength: number;
};

// noble's names for bridging the typed arrays of TypeScript before and after 5.7.
export type Uint8ArrayBuffer = Bytes;
export type TypedArg<T> = T extends Uint8Array
  ? Uint8Array
  : T extends Uint32Array
    ? Uint32Array
    : never;
export type TypedRet<T> = T extends Uint8Array
  ? Bytes
  : T extends Uint32Array
    ? ReturnType<typeof Uint32Array.of>
    : never;
export type TArg<T> = T | TypedArg<T>;
export type TRet<T> = T extends Uint8Array | Uint32Array ? T & TypedRet<T> : T;
