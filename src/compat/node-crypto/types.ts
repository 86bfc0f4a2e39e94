// The public shapes of the adapter. They need none of Node's types, and use them where they exist.

declare global {
  namespace NodeJS {
    /** Node's types, where a project has them, add the members of a stream. */
    interface ReadWriteStream {}
  }
}

/** `Buffer`, or for a project without Node's types a `Uint8Array` that prints as one. */
export type Result = typeof globalThis extends { Buffer: { alloc(size: number): infer B } }
  ? B
  : Uint8Array & { toString(encoding?: Encoding, start?: number, end?: number): string };

export type HostCrypto = typeof globalThis extends { crypto: infer C } ? C : unknown;
export type HostSubtle = HostCrypto extends { subtle: infer S } ? S : unknown;

export type Encoding =
  | 'utf8'
  | 'utf-8'
  | 'hex'
  | 'base64'
  | 'base64url'
  | 'latin1'
  | 'binary'
  | 'ascii'
  | 'utf16le'
  | 'utf-16le'
  | 'ucs2'
  | 'ucs-2';

/** A string is UTF-8 unless the call names an encoding. */
export type Data = string | ArrayBufferView;
export type Memory = ArrayBufferView | ArrayBufferLike;
export type BinaryLike = string | Memory;

/** A secret `KeyObject`, ours or Node's. */
export type SecretKey = { readonly type: string; export(): unknown };
export type CipherKey = BinaryLike | SecretKey;

/** `result` is there if `error` is not. */
export type Callback<T> = (error: Error | null, result: T) => void;

/** On Node, Bun and Deno, all options also go to the `Transform` constructor. */
export interface StreamOptions {
  /** That of a key which is a string, and of what the stream gives. */
  encoding?: Encoding;
  highWaterMark?: number;
}

export interface CipherOptions extends StreamOptions {
  /** In bytes. By default 16, but CCM needs it. */
  authTagLength?: number;
}

export interface HashOptions extends StreamOptions {
  /** It can only be the digest's own length. */
  outputLength?: number;
}

export interface OneShotOptions<Output extends Encoding | 'buffer'> {
  /** By default `hex`. */
  outputEncoding?: Output;
  /** It can only be the digest's own length. */
  outputLength?: number;
}

export type Argon2Algorithm = 'argon2d' | 'argon2i' | 'argon2id';

export interface Argon2Parameters {
  /** The password. */
  message: BinaryLike;
  /** The salt, of at least 8 bytes. */
  nonce: BinaryLike;
  parallelism: number;
  /** The bytes of key to derive. */
  tagLength: number;
  /** In KiB. */
  memory: number;
  passes: number;
  secret?: BinaryLike;
  associatedData?: BinaryLike;
}

export interface AadOptions {
  encoding?: Encoding;
  /** CCM needs it. */
  plaintextLength?: number;
}

export interface ScryptOptions {
  /** By default 16384. */
  N?: number;
  /** By default 8. */
  r?: number;
  /** By default 1. */
  p?: number;
  cost?: number;
  blockSize?: number;
  parallelization?: number;
  /** In bytes. By default 32 MiB. */
  maxmem?: number;
}

interface CipherMethods extends NodeJS.ReadWriteStream {
  update(data: Data, inputEncoding?: Encoding | null): Result;
  update(data: Data, inputEncoding: Encoding | null | undefined, outputEncoding: Encoding): string;
  /** Gives the last bytes, often none, and wipes the key. */
  final(): Result;
  final(outputEncoding: Encoding): string;
  /** Comes before any data. */
  setAAD(aad: BinaryLike, options?: AadOptions): this;
  setAutoPadding(autoPadding?: boolean): this;
}

export interface Cipheriv extends CipherMethods {
  /** Comes after `final`. */
  getAuthTag(): Result;
}

/** What `update` gives is not authentic until `final` has returned. */
export interface Decipheriv extends CipherMethods {
  /** Comes before `final`, and for CCM, SIV and GCM-SIV before `update`. */
  setAuthTag(tag: BinaryLike, encoding?: Encoding): this;
}

export interface Hmac extends NodeJS.ReadWriteStream {
  update(data: Data, inputEncoding?: Encoding): this;
  digest(): Result;
  digest(encoding: Encoding): string;
}

export interface Hash extends Hmac {
  /** A copy that goes on by itself. */
  copy(options?: HashOptions): Hash;
}
