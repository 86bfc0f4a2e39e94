// CTR, CBC and CBC-MAC on WebCrypto, and with them the modes that are made of those.

import { addTo, copyOf } from '../../../../base/block.js';
import { EMPTY } from '../../../../base/bytes.js';
import * as abi from '../../../abi.js';
import { AUTHENTICATE, DECRYPT, ENCRYPT, FINISH, KEY, START, XOR } from '../../../abi.js';
import type { Kernel } from '../../../kernels/kernel.js';
import { type Operation, operation, type Plan } from '../../../operation.js';
import type { OperationExecutor } from '../types.js';
import { type Call, inPieces, joined, PIECE_BYTES, type Translate, withPlain } from './pieces.js';

function pieceOf(op: Operation, at: number, nonce: Uint8Array): Operation {
  const [input, output] = [op.input, op.output].map((side) => side.subarray(at, at + PIECE_BYTES));
  return operation(op.algorithm, op.steps, op.key, nonce, input, output);
}

const lastBlock = (blocks: Uint8Array): Uint8Array => copyOf(blocks, blocks.length - 16, 16);

function* counterPieces(op: Operation): Plan {
  for (let at = 0; at < op.input.length; at += PIECE_BYTES) {
    const counter = copyOf(op.nonce, 0, 16);
    addTo(counter, at / 16);
    yield pieceOf(op, at, counter);
  }
  return true;
}

/** Each piece goes on from the last block of ciphertext before it. */
function* chainedPieces(op: Operation): Plan {
  for (let at = 0, chain = op.nonce; at < op.input.length; at += PIECE_BYTES) {
    const piece = pieceOf(op, at, chain);
    if (op.steps & DECRYPT) chain = lastBlock(piece.input);
    yield piece;
    if (op.steps & ENCRYPT) chain = lastBlock(piece.output);
  }
  return true;
}

/** CBC-MAC is the last block of an encryption, with zeros to fill that block. */
function* summedPieces({ algorithm, key, nonce, input, tag }: Operation): Plan {
  const room = new Uint8Array(PIECE_BYTES);
  const chain = copyOf(nonce, 0, 16);
  try {
    for (let at = 0; at < input.length; at += PIECE_BYTES) {
      const data = input.subarray(at, at + PIECE_BYTES);
      const blocks = room.subarray(0, 16 * Math.ceil(data.length / 16));
      blocks.set(data);
      blocks.fill(0, data.length);
      yield operation(algorithm, KEY | START | ENCRYPT, key, chain, blocks, blocks);
      chain.set(blocks.subarray(-16));
    }
    tag?.set(chain.subarray(0, tag.length));
    return true;
  } finally {
    room.fill(0);
    chain.fill(0);
  }
}

function encryption(input: Uint8Array, params: Pick<Call, 'name'> & Algorithm): Call {
  return {
    name: params.name,
    make: (key) => withPlain(input, (data) => crypto.subtle.encrypt(params, key, data)),
  };
}

/** WebCrypto insists on padding, so the ciphertext gets a block that decrypts to padding alone. */
function chainedDecryption({ nonce, input }: Operation): Call {
  const name = 'AES-CBC';
  const chainedTo = (iv: Uint8Array) => ({ name, iv: iv as BufferSource });
  let padding = EMPTY;
  return {
    name,
    async prepare(key) {
      const last = chainedTo(lastBlock(input));
      padding = new Uint8Array(await crypto.subtle.encrypt(last, key, EMPTY as BufferSource));
    },
    make: (key) => crypto.subtle.decrypt(chainedTo(nonce), key, joined(input, padding)),
  };
}

/** For CTR in which the whole block counts. */
export const translateCounter: Translate = (op) => {
  if (!is(op, abi.CTR, XOR) || op.option !== abi.COUNT_WHOLE) return undefined;
  if (op.input.length > PIECE_BYTES) return counterPieces(op);
  const params = { name: 'AES-CTR', counter: op.nonce, length: 128 } as const;
  return encryption(op.input, params);
};

const translateChained: Translate = (op) => {
  if (is(op, abi.CBC_ENCRYPT, AUTHENTICATE | FINISH)) return summedPieces(op);
  if (!is(op, abi.CBC_ENCRYPT, ENCRYPT) && !is(op, abi.CBC_DECRYPT, DECRYPT)) return undefined;
  if (op.input.length > PIECE_BYTES) return chainedPieces(op);
  const params = { name: 'AES-CBC', iv: op.nonce } as const;
  return op.steps & DECRYPT ? chainedDecryption(op) : encryption(op.input, params);
};

/** Whether `op` is a whole message of that kernel, with just these steps. */
export function is(op: Operation, definition: abi.Definition, steps: number): boolean {
  return (op.algorithm as Kernel).definition === definition && op.steps === (KEY | START | steps);
}

export const aesOnWebCrypto: OperationExecutor = /* @__PURE__ */ inPieces(
  (op) => translateCounter(op) ?? translateChained(op),
);
