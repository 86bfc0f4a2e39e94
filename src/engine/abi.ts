// Written by `npm run abi` from `crates/core/src/abi/`. Make changes there.

// The byte offsets of a frame's parts.
export const KEY_AT = 64;
export const NONCE_AT = 128;
export const STATE_AT = 192;
export const WINDOW_AT = 4096;
export const FRAME_BYTES = 70656;

// The most data and associated data that fit beside the longest tag.
export const WINDOW_ROOM = 66496;

// The byte offsets of the header's 32-bit fields.
export const FAMILY_AT = 0;
export const ALGORITHM_AT = 4;
export const STEPS_AT = 8;
export const LEVEL_AT = 12;
export const KEY_LENGTH_AT = 16;
export const NONCE_LENGTH_AT = 20;
export const OPTION_AT = 24;
export const COUNTER_AT = 28;
export const DATA_LENGTH_AT = 36;
export const TAG_LENGTH_AT = 40;
export const AAD_LENGTH_AT = 44;
export const TAG_FIRST_AT = 48;
export const STATE_LENGTH_AT = 56;
export const STATUS_AT = 60;

// The byte offsets in the request of a job, which begins with a header.
export const JOB_NONCE_AT = 64;
export const JOB_THREADS_AT = 128;
export const JOB_WIPES_INPUT_AT = 132;
export const JOB_CHUNK_LENGTH_AT = 136;
export const JOB_COUNTER_END_AT = 140;
export const JOB_IS_CANCELLED_AT = 144;
export const JOB_FIRST_FORGED_AT = 148;
export const JOB_STATE_AT = 152;

// The byte offsets in the request of a password KDF.
export const REQUEST_ALGORITHM_AT = 0;
export const REQUEST_LEVEL_AT = 4;
export const REQUEST_THREADS_AT = 8;
export const REQUEST_KEY_LENGTH_AT = 12;
export const REQUEST_COSTS_AT = 16;
export const REQUEST_INPUT_LENGTHS_AT = 32;
export const REQUEST_INPUTS_AT = 48;

// The statuses of a call that did not succeed.
export const FORGED = 1;
export const REFUSED = 2;
export const OUT_OF_MEMORY = 3;

/** The instruction sets, by their level. */
export const ISA_NAMES: string[] = ['portable', 'neon', 'sse', 'avx2', 'avx512'];

// The steps that a call can ask for, as bits. Up to `KEEP`, they run in this order.
/** Expand the key. Without this step, the state is one that a `KEEP` left. */
export const KEY = 1;
/** Begin a message. Every call has this step, unless it continues a kept state. */
export const START = 2;
/** Take in the associated data. */
export const ABSORB = 4;
/** Take the data into the tag, and write nothing. */
export const AUTHENTICATE = 8;
export const ENCRYPT = 16;
export const DECRYPT = 32;
/** Write the tag. */
export const FINISH = 64;
/** Compare the tag, and stop if it differs. */
export const VERIFY = 128;
/** Apply the keystream, and leave the tag alone. */
export const XOR = 256;
/** Leave the state in the frame. The caller takes it and wipes it. */
export const KEEP = 512;
/** Before the data: make the state that of a part, which begins `counter` bytes further on and has summed nothing. Only the addon has this step and the next. */
export const SEEK = 1024;
/** Before the data: add the sum of a part of `counter` bytes, whose state is the AAD. */
export const JOIN = 2048;
/** The steps that write the output. */
export const WRITES = 304;

// Algorithms that share a WebAssembly module.
export const CHACHA = 1;
export const SALSA = 2;
export const POLY1305 = 3;
export const AES = 4;
export const AEGIS = 5;
export const HASH = 6;
export const MANY = 7;
export const TEXT = 8;

// The table of `SEALED_MESSAGES`, whose option is the number of its entries.
/** Six 32-bit numbers: see `Entry` in the core. */
export const ENTRY_BYTES = 24;
/** The most data, and the most associated data, of a message that gets a lane. */
export const LANE_BYTES = 1024;

// The option of `CTR`: which part of the block counts. It wraps within that part.
/** All of it, big-endian. */
export const COUNT_WHOLE = 0;
/** The last 32 bits, big-endian, as in GCM. */
export const COUNT_LAST_WORD = 1;
/** The first 32 bits, little-endian, as in GCM-SIV. */
export const COUNT_FIRST_WORD = 2;

// The option of `DIGITS`.
/** Written in lower case, and read in either. */
export const HEX = 0;
export const BASE64 = 1;
export const BASE64URL = 2;
/** For reading the digits of both. */
export const EITHER_BASE64 = 3;

// The password KDFs, which take a request and not a frame.
export const PBKDF2 = 0;
export const SCRYPT = 1;
export const ARGON2D = 2;
export const ARGON2I = 3;
export const ARGON2ID = 4;
export const BCRYPT = 5;

/** An algorithm's numbers, and what a call may ask of it. */
export interface Definition {
  readonly family: number;
  readonly id: number;
  readonly steps: number;
  readonly maxTag: number;
}

export const CHACHA_STREAM: Definition = { family: 1, id: 0, steps: 771, maxTag: 0 };
export const CHACHA_POLY1305: Definition = { family: 1, id: 1, steps: 4095, maxTag: 16 };
export const SALSA_STREAM: Definition = { family: 2, id: 0, steps: 771, maxTag: 0 };
export const SECRETBOX: Definition = { family: 2, id: 1, steps: 3827, maxTag: 16 };
export const SEALED_MESSAGES: Definition = { family: 7, id: 0, steps: 563, maxTag: 0 };
export const POLY1305_MAC: Definition = { family: 3, id: 0, steps: 715, maxTag: 16 };
export const ECB_ENCRYPT: Definition = { family: 4, id: 0, steps: 531, maxTag: 0 };
export const ECB_DECRYPT: Definition = { family: 4, id: 1, steps: 547, maxTag: 0 };
export const CBC_ENCRYPT: Definition = { family: 4, id: 2, steps: 603, maxTag: 16 };
export const CBC_DECRYPT: Definition = { family: 4, id: 3, steps: 611, maxTag: 16 };
export const CTR: Definition = { family: 4, id: 4, steps: 1795, maxTag: 0 };
export const CFB: Definition = { family: 4, id: 5, steps: 563, maxTag: 0 };
export const CFB8: Definition = { family: 4, id: 6, steps: 563, maxTag: 0 };
export const XTS_ENCRYPT: Definition = { family: 4, id: 7, steps: 595, maxTag: 16 };
export const XTS_DECRYPT: Definition = { family: 4, id: 8, steps: 611, maxTag: 16 };
export const UNWRAP_PASS: Definition = { family: 4, id: 9, steps: 611, maxTag: 8 };
export const WRAP_PASS: Definition = { family: 4, id: 10, steps: 595, maxTag: 8 };
export const GCM: Definition = { family: 4, id: 11, steps: 3831, maxTag: 16 };
export const GCM_SIV: Definition = { family: 4, id: 12, steps: 4079, maxTag: 16 };
export const GHASH: Definition = { family: 4, id: 13, steps: 715, maxTag: 16 };
export const POLYVAL: Definition = { family: 4, id: 14, steps: 715, maxTag: 16 };
export const CMAC: Definition = { family: 4, id: 15, steps: 715, maxTag: 16 };
export const OFB: Definition = { family: 4, id: 16, steps: 563, maxTag: 0 };
export const AEGIS_128: Definition = { family: 5, id: 0, steps: 759, maxTag: 32 };
export const AEGIS_256: Definition = { family: 5, id: 1, steps: 759, maxTag: 32 };
export const AEGIS_128_MAC: Definition = { family: 5, id: 2, steps: 715, maxTag: 32 };
export const AEGIS_256_MAC: Definition = { family: 5, id: 3, steps: 715, maxTag: 32 };
export const DIGEST: Definition = { family: 6, id: 0, steps: 587, maxTag: 64 };
export const HMAC: Definition = { family: 6, id: 1, steps: 715, maxTag: 64 };
export const BLAKE2B: Definition = { family: 6, id: 2, steps: 587, maxTag: 64 };
export const HKDF_SHA256: Definition = { family: 6, id: 3, steps: 771, maxTag: 0 };
export const DIGITS: Definition = { family: 8, id: 0, steps: 563, maxTag: 0 };

/** A hash function. Its `id` is the option of `DIGEST` and `HMAC`. */
export interface HashDefinition {
  readonly id: number;
  readonly outputLen: number;
  readonly blockLen: number;
  /** Whether the core has PBKDF2 over it. */
  readonly hasPbkdf2?: boolean;
}

export const SHA1: HashDefinition = { id: 0, outputLen: 20, blockLen: 64, hasPbkdf2: true };
export const SHA224: HashDefinition = { id: 1, outputLen: 28, blockLen: 64, hasPbkdf2: true };
export const SHA256: HashDefinition = { id: 2, outputLen: 32, blockLen: 64, hasPbkdf2: true };
export const SHA384: HashDefinition = { id: 3, outputLen: 48, blockLen: 128, hasPbkdf2: true };
export const SHA512: HashDefinition = { id: 4, outputLen: 64, blockLen: 128, hasPbkdf2: true };
export const BLAKE2B512: HashDefinition = { id: 5, outputLen: 64, blockLen: 128, hasPbkdf2: false };
