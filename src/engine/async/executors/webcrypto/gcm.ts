// GCM on WebCrypto, for nonces of 12 bytes and tags of 16 (SP 800-38D).
//
// A message that fits in a piece is one call. A longer one is encrypted as CTR, and each piece X of
// what GHASH takes in goes to WebCrypto as the associated data of an empty message. With G(X) for
// GHASH of X's blocks, L(X) for the block of lengths, and + and * in GF(2^128), that tag is
//
//     T(X) = E(J0) + (G(X) + L(X)) * H
//
// which gives G(X) * H. If X has n blocks and follows W, then G(W || X) = G(W) * H^n + G(X).

import { addTo, copyOf, xorBytes } from '../../../../base/block.js';
import { EMPTY, equal, wipe } from '../../../../base/bytes.js';
import * as abi from '../../../abi.js';
import { ABSORB, DECRYPT, ENCRYPT, FINISH, KEY, START, VERIFY, XOR } from '../../../abi.js';
import { CTR, GCM, GHASH } from '../../../kernels/aes.js';
import { type Operation, operation } from '../../../operation.js';
import { perform } from '../../../perform.js';
import type { Executor } from '../../snapshot.js';
import { is, translateCounter } from './aes.js';
import { type Call, inPieces, joined, PIECE_BYTES, type Pieces, type Translate } from './pieces.js';

const SEAL = ABSORB | ENCRYPT | FINISH;
const OPEN = ABSORB | DECRYPT | VERIFY;

/** Sets `x` to `x * y`, which is GHASH of one block under the key `y`. */
function multiply(x: Uint8Array, y: Uint8Array): void {
  const op = operation(GHASH, KEY | START | abi.AUTHENTICATE | FINISH, y, EMPTY, x);
  op.tag = x;
  op.tagLength = 16;
  perform(op);
}

/** Sets `x` to `x * h^n`. The exponent is a length, and no secret. */
function multiplyByPower(x: Uint8Array, h: Uint8Array, n: number): void {
  const square = h.slice();
  for (let rest = n; rest > 0; rest >>= 1) {
    if (rest & 1) multiply(x, square);
    multiply(square, square);
  }
  wipe(square);
}

/** Adds `L * H` to `sum`, for these lengths in bytes. */
function addLengths(sum: Uint8Array, h: Uint8Array, aadLength: number, textLength: number): void {
  const block = new Uint8Array(16);
  addTo(block, 8 * aadLength, 0, 8);
  addTo(block, 8 * textLength, 8, 16);
  multiply(block, h);
  xorBytes(sum, block);
  wipe(block);
}

/** It is empty before the start and past the end. */
function pieceAt(bytes: Uint8Array, at: number): Uint8Array {
  return at < 0 ? EMPTY : bytes.subarray(at, at + PIECE_BYTES);
}

function* gcmPieces({ steps, key, nonce, aad, input, output, tag }: Operation): Pieces {
  const [h, mask, sum, pieceTag] = Array.from({ length: 4 }, () => new Uint8Array(16));

  const counting = (counter: Uint8Array, from: Uint8Array, to = from): Operation =>
    operation(CTR, KEY | START | XOR, key, counter, from, to);

  /** A message is too short for its number to carry into the nonce. */
  function counterBlock(number: number): Uint8Array {
    const block = copyOf(nonce, 0, 16);
    addTo(block, number, 12);
    return block;
  }

  /** Keeps `sum` at G * H of all the pieces so far. `others` are done meanwhile. */
  function* absorb(
    piece: Uint8Array,
    ...others: Operation[]
  ): Generator<Operation[], void, boolean> {
    const op = operation(GCM, KEY | START | SEAL, key, nonce);
    yield [...others, Object.assign(op, { aad: piece, tag: pieceTag, tagLength: 16 })];
    multiplyByPower(sum, h, Math.ceil(piece.length / 16));
    xorBytes(sum, pieceTag);
    xorBytes(sum, mask);
    addLengths(sum, h, piece.length, 0);
  }

  try {
    yield counting(new Uint8Array(16), h);
    yield counting(counterBlock(1), mask);
    for (let at = 0; at < aad.length; at += PIECE_BYTES) {
      yield* absorb(pieceAt(aad, at));
    }
    // One piece is summed while its neighbour is converted, since the work may be in place.
    const ciphertext = steps & ENCRYPT ? output : input;
    for (let at = 0; at < input.length + PIECE_BYTES; at += PIECE_BYTES) {
      const [summed, converted] = steps & ENCRYPT ? [at - PIECE_BYTES, at] : [at, at - PIECE_BYTES];
      const counter = counterBlock(2 + Math.max(0, converted) / 16);
      const converting = counting(counter, pieceAt(input, converted), pieceAt(output, converted));
      yield* absorb(pieceAt(ciphertext, summed), converting);
    }
    addLengths(sum, h, aad.length, input.length);
    xorBytes(sum, mask);
    if (steps & FINISH) tag?.set(sum);
    return equal(sum, tag as Uint8Array);
  } finally {
    wipe(h, mask, sum, pieceTag);
  }
}

function oneCall({ steps, nonce, aad, input, tag }: Operation): Call {
  const params = { name: 'AES-GCM', iv: nonce, additionalData: aad } as const;
  const open = (key: CryptoKey) => crypto.subtle.decrypt(params, key, joined(input, tag ?? EMPTY));
  const seal = (key: CryptoKey) => crypto.subtle.encrypt(params, key, input as BufferSource);
  return { name: params.name, make: steps & ENCRYPT ? seal : open };
}

const translateGcm: Translate = (op) => {
  if (!is(op, abi.GCM, SEAL) && !is(op, abi.GCM, OPEN)) return translateCounter(op);
  if (op.nonce.length !== 12 || op.tagLength !== 16) return undefined;
  return Math.max(op.input.length, op.aad.length) > PIECE_BYTES ? gcmPieces(op) : oneCall(op);
};

/** For GCM and the modes that end in it, in the builds for browsers. */
export const GCM_ON_WEBCRYPTO: Executor | undefined =
  BUILD === 'web' ? /* @__PURE__ */ inPieces(translateGcm) : undefined;
