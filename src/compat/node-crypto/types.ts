// The public shapes of the adapter. They need none of Node's types, and use them where they exist.

declare global {
  namespace NodeJS {
    /** Node's types, where a project has them, add the members of a stream. */
    interface ReadWriteStream {}
  }
}

/** `Buffer`, or `Uint8Array` for a project without Node's types. */
export type Result = typeof globalThis extends { Buffer: { alloc(size: number): infer B } }
  ? B
  : Uint8Array;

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
export type BinaryLike = Data | ArrayBufferLike;

/** Bytes, text, or a secret `KeyObject`. */
export type CipherKey = BinaryLike | { readonly type: string; export(): unknown };

/** `result` is there if `error` is not. */
export type Callback<T> = (error: Error | null, result: T) => void;

/** On Node, Bun and Deno, all options also go to the `Transform` constructor. */
export interface StreamOptions {
  /** That of a key which is a string, and of what the stream gives. */
  encoding?: Encoding;
  highWaterMark?: number;
}

export interface CipherOptions extends StreamOptions {
  /** In bytes. CCM needs it. */
  authTagLength?: number;
}

export interface HashOptions extends StreamOptions {
  /** It can only be the digest's own length. */
  outputLength?: number;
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
  /** Comes before `final`, and for CCM before `update`. */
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
