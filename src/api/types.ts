// The public shapes of ciphers.

/** What calls return: a plain `Uint8Array`. Spelled so that TypeScript before 5.7 can read it. */
export type Bytes = ReturnType<typeof Uint8Array.of>;

export interface AsyncOptions {
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | null;
}

export type Cipher = {
  encrypt(plaintext: Uint8Array): Bytes;
  decrypt(ciphertext: Uint8Array): Bytes;
};

export type AsyncCipher = {
  encrypt(plaintext: Uint8Array): Promise<Bytes>;
  decrypt(ciphertext: Uint8Array): Promise<Bytes>;
};

/** The result is written to the start of `output`, which may overlap the input in any way. */
export type CipherWithOutput = {
  encrypt(plaintext: Uint8Array, output?: Uint8Array | null): Bytes;
  decrypt(ciphertext: Uint8Array, output?: Uint8Array | null): Bytes;
};

type AsyncMethod = (
  data: Uint8Array,
  output?: Uint8Array | null,
  options?: AsyncOptions | null,
) => Promise<Bytes>;

/** A cipher for one message. It encrypts once, and decrypts any number of times. */
export interface MessageCipher extends CipherWithOutput {
  encryptAsync: AsyncMethod;
  decryptAsync: AsyncMethod;
}

export interface Aead extends MessageCipher {
  /** The bytes by which a ciphertext is longer than its plaintext. */
  readonly tagLength: number;
  encryptDetached(data: Uint8Array, output?: Uint8Array | null): { ciphertext: Bytes; tag: Bytes };
  decryptDetached(ciphertext: Uint8Array, tag: Uint8Array, output?: Uint8Array | null): Bytes;
}

export interface AeadOptions {
  /** In bytes. It is never inferred from a tag. */
  tagLength?: number | null;
}

export interface MessageOptions {
  aad?: Uint8Array | null;
  output?: Uint8Array | null;
}

type KeyedMethod<Options, Result> = (
  nonce: Uint8Array,
  data: Uint8Array,
  options?: Options | null,
) => Result;

/** An AEAD whose key is expanded once, for many messages. */
export interface KeyedAead {
  encrypt: KeyedMethod<MessageOptions, Bytes>;
  decrypt: KeyedMethod<MessageOptions, Bytes>;
  encryptAsync: KeyedMethod<MessageOptions & AsyncOptions, Promise<Bytes>>;
  decryptAsync: KeyedMethod<MessageOptions & AsyncOptions, Promise<Bytes>>;
  /** Wipes the key. Calls that have already started still finish. */
  destroy(): void;
}

export type CipherParams = {
  blockSize: number;
  nonceLength?: number;
  tagLength?: number;
  withAAD?: true;
  varSizeNonce?: boolean;
};

export interface AeadFactory<Options = AeadOptions> {
  (key: Uint8Array, nonce: Uint8Array, aad?: Uint8Array | null, options?: Options | null): Aead;
  new (key: Uint8Array, nonce: Uint8Array, aad?: Uint8Array | null, options?: Options | null): Aead;
  blockSize: number;
  nonceLength: number;
  tagLength: number;
  withKey(key: Uint8Array, options?: (Options & { nonceLength?: number | null }) | null): KeyedAead;
}

/** XORs `data` with keystream from block `counter` on. */
export type XorStream = (
  key: Uint8Array,
  nonce: Uint8Array,
  data: Uint8Array,
  output?: Uint8Array | null,
  counter?: number | null,
) => Bytes;

/** A position in a stream cipher's output. */
export interface Keystream {
  /** XORs `data` with the next bytes. A call that would pass the end writes nothing. */
  xor(data: Uint8Array, output?: Uint8Array | null): Bytes;
  seek(byteOffset: number | bigint): void;
  /** Wipes the key and any keystream. */
  destroy(): void;
}

export interface PRG {
  addEntropy(seed: Uint8Array): void;
  randomBytes(bytesLength: number): Bytes;
  clean(): void;
}

/** An incremental MAC. */
export interface IHash2 {
  blockLen: number;
  outputLen: number;
  update(data: Uint8Array): this;
  digestInto(output: Uint8Array): void;
  digest(): Bytes;
  destroy(): void;
}

export type CMac<Instance extends IHash2 = IHash2, Rest extends unknown[] = []> = {
  (message: Uint8Array, key: Uint8Array): Bytes;
  blockLen: number;
  outputLen: number;
  create(key: Uint8Array, ...rest: Rest): Instance;
};
