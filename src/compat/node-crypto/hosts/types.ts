// What differs between hosts that have Node's modules and hosts that do not.

/** Each of Node's encodings, under one name. */
export type EncodingName = 'utf8' | 'hex' | 'base64' | 'base64url' | 'latin1' | 'ascii' | 'utf16le';

/** Turns pieces of bytes into pieces of text, and holds back a character that is not yet whole. */
export interface TextWriter {
  write(bytes: Uint8Array): string;
  end(bytes: Uint8Array): string;
}

export type StreamClass = new (options: unknown) => object;

export interface Host {
  /** The base class of ciphers and hashes. It calls their `_transform`, `_flush` and `_destroy`. */
  readonly Stream: StreamClass;
  /** The bytes of `Buffer.from(text, encoding)`. Wipe them before the next call, which may reuse them. */
  toBytes(text: string, encoding: EncodingName): Uint8Array;
  textWriter(encoding: EncodingName): TextWriter;
}

export type StreamCallback = (error?: unknown, bytes?: Uint8Array) => void;
