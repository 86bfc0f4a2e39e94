// The state of libsodium's crypto_secretstream_xchacha20poly1305, which both ends keep in step.
//
// A chunk is one encrypted byte for its tag, the encrypted data, and a MAC. Under the current key
// and nonce, block 0 of ChaCha20 gives the Poly1305 key, block 1 hides the tag, and the data starts
// at block 2.

import { copyOf, xorBytes } from '../../base/block.js';
import { wipe } from '../../base/bytes.js';
import { FINISH, VERIFY } from '../../engine/abi.js';
import { follow, perform } from '../../engine/perform.js';
import { chacha20From, littleEndian64, poly1305Of } from '../../modes/chacha-poly1305.js';
import { chacha } from '../../portable/arx/chacha.js';
import { deriveInto } from '../arx/stream.js';
import type { Bytes } from '../types.js';

export const HEADER_BYTES = 24;
const MAC_BYTES = 16;
/** What a chunk has beside its data. */
export const EXTRA_BYTES: number = 1 + MAC_BYTES;

const BLOCK_BYTES = 64;
/** The bit of a tag that changes the key after its chunk. */
const REKEY = 2;
/** The nonce is a 32-bit counter of chunks, then 8 bytes into which each MAC is mixed. */
const COUNTER_BYTES = 4;
const MIXED_BYTES = 8;

const wordsOf = (bytes: Uint8Array): Uint32Array => new Uint32Array(bytes.buffer);

export class StreamState {
  readonly #key = new Uint8Array(32);
  readonly #nonce = new Uint8Array(COUNTER_BYTES + MIXED_BYTES);
  #counter = 1;

  constructor(key: Uint8Array, header: Uint8Array) {
    const constants = Uint8Array.from('expand 32-byte k', (letter) => letter.charCodeAt(0));
    this.#key.set(key);
    const words = wordsOf(this.#key);
    deriveInto(chacha, wordsOf(constants), words, wordsOf(copyOf(header, 0, 16)), words);
    this.#nonce.set(copyOf(header, 16, MIXED_BYTES), COUNTER_BYTES);
  }

  seal(data: Uint8Array, tag: number, aad: Uint8Array): Bytes {
    const chunk = new Uint8Array(data.length + EXTRA_BYTES);
    const [ciphertext, mac] = [chunk.subarray(1, -MAC_BYTES), chunk.subarray(-MAC_BYTES)];
    const start = this.#firstBlocks(tag);
    chunk[0] = start[BLOCK_BYTES];
    this.#xor(2, data, ciphertext);
    authenticate(start, aad, ciphertext, FINISH, mac);
    this.#advance(mac, tag);
    return chunk;
  }

  /** Gives nothing, and stays where it is, if `chunk` is not the next one. */
  open(chunk: Uint8Array, aad: Uint8Array): { data: Bytes; tag: number } | undefined {
    const ciphertext = chunk.subarray(1, -MAC_BYTES);
    const mac = copyOf(chunk, chunk.length - MAC_BYTES, MAC_BYTES);
    const hiddenTag = chunk[0];
    const start = this.#firstBlocks(hiddenTag);
    const tag = start[BLOCK_BYTES];
    start[BLOCK_BYTES] = hiddenTag;
    if (!authenticate(start, aad, ciphertext, VERIFY, mac)) return undefined;
    const data = new Uint8Array(ciphertext.length);
    this.#xor(2, ciphertext, data);
    this.#advance(mac, tag);
    return { data, tag };
  }

  /** Encrypts the key and the mixed part of the nonce under themselves. */
  rekey(): void {
    const next = copyOf(this.#key, 0, 32 + MIXED_BYTES);
    next.set(this.#nonce.subarray(COUNTER_BYTES), 32);
    this.#xor(0, next, next);
    this.#key.set(next.subarray(0, 32));
    this.#nonce.set(next.subarray(32), COUNTER_BYTES);
    this.#counter = 1;
    wipe(next);
  }

  wipe(): void {
    wipe(this.#key, this.#nonce);
  }

  #xor(block: number, input: Uint8Array, output: Uint8Array): void {
    for (let i = 0; i < COUNTER_BYTES; i++) this.#nonce[i] = this.#counter >>> (8 * i);
    perform(chacha20From(this.#key, this.#nonce, block, input, output));
  }

  /** Blocks 0 and 1, with `tag` added to the first byte of block 1. */
  #firstBlocks(tag: number): Uint8Array {
    const blocks = new Uint8Array(2 * BLOCK_BYTES);
    blocks[BLOCK_BYTES] = tag;
    this.#xor(0, blocks, blocks);
    return blocks;
  }

  #advance(mac: Uint8Array, tag: number): void {
    xorBytes(this.#nonce, copyOf(mac, 0, MIXED_BYTES), COUNTER_BYTES);
    this.#counter = (this.#counter + 1) % 2 ** 32;
    if (tag & REKEY || this.#counter === 0) this.rekey();
  }
}

/** Takes the Poly1305 key and the tag's block from `start`, and wipes it. */
function authenticate(
  start: Uint8Array,
  aad: Uint8Array,
  ciphertext: Uint8Array,
  last: typeof FINISH | typeof VERIFY,
  mac: Uint8Array,
): boolean {
  const parts = [
    aad,
    new Uint8Array(-aad.length & 15),
    start.subarray(BLOCK_BYTES),
    ciphertext,
    // Not the bytes that would fill the block: libsodium has this sign the wrong way round.
    new Uint8Array(ciphertext.length % 16),
    littleEndian64(aad.length),
    littleEndian64(BLOCK_BYTES + ciphertext.length),
  ];
  try {
    return follow(poly1305Of(start.subarray(0, 32), parts, last, mac));
  } finally {
    start.fill(0);
  }
}
