// CTR, CBC and CBC-MAC on WebCrypto, and with them the modes that are made of those.

import { addTo, copyOf } from '../../../../base/block.js';
import { equal } from '../../../../base/bytes.js';
import * as abi from '../../../abi.js';
import { AUTHENTICATE, DECRYPT, ENCRYPT, FINISH, KEY, START, XOR } from '../../../abi.js';
import { CBC_ENCRYPT } from '../../../kernels/aes.js';
import { type Kernel, type Operation, operation, type Plan } from '../../../operation.js';
import { perform } from '../../../perform.js';
import type { Executor } from '../../snapshot.js';
import { type Call, inPieces, joined, PIECE_BYTES, type Translate } from './pieces.js';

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
    make: (key) => crypto.subtle.encrypt(params, key, input as BufferSource),
  };
}

/** WebCrypto insists on padding, so the ciphertext gets a block that decrypts to padding alone. */
function chainedDecryption({ key, nonce, input }: Operation): Call {
  const padding = new Uint8Array(16).fill(16);
  perform(operation(CBC_ENCRYPT, KEY | START | ENCRYPT, key, lastBlock(input), padding, padding));
  const params = { name: 'AES-CBC', iv: nonce } as const;
  return {
    name: params.name,
    make: (imported) => crypto.subtle.decrypt(params, imported, joined(input, padding)),
  };
}

/** Safari does not carry from the low 64 bits of a counter into the high ones. */
function carriesPast64Bits({ nonce, input }: Operation): boolean {
  const end = copyOf(nonce, 0, 16);
  addTo(end, Math.ceil(input.length / 16));
  return !equal(end.subarray(0, 8), nonce.subarray(0, 8));
}

/** For CTR in which the whole block counts. */
export const translateCounter: Translate = (op) => {
  if (!is(op, abi.CTR, XOR) || op.option !== abi.COUNT_WHOLE) return undefined;
  if (op.input.length > PIECE_BYTES) return counterPieces(op);
  if (carriesPast64Bits(op)) return undefined;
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

const translateAes: Translate = (op) => translateCounter(op) ?? translateChained(op);

/** For the modes that are built on CTR and CBC, in the builds for browsers. */
export const AES_ON_WEBCRYPTO: Executor | undefined =
  BUILD === 'web' ? /* @__PURE__ */ inPieces(translateAes) : undefined;
