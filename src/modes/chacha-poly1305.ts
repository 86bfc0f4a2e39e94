// ChaCha20 and Poly1305 as separate steps, for the constructions that lay out the input of the MAC
// in a way of their own.

import { EMPTY, wipe } from '../base/bytes.js';
import { AUTHENTICATE, FINISH, KEEP, KEY, START, VERIFY, XOR } from '../engine/abi.js';
import { CHACHA, CHACHA_STREAM } from '../engine/kernels/chacha.js';
import { POLY1305 } from '../engine/kernels/poly1305.js';
import { type Mode, type Operation, operation, type Plan } from '../engine/operation.js';

const POLY1305_BLOCK_BYTES = 16;
/** Up to this length, joining the parts costs less than the crossings that it saves. */
const JOINED_BYTES = 4096;

/** XORs `input` with the keystream from the block numbered `counter`. */
export function chacha20From(
  key: Uint8Array,
  nonce: Uint8Array,
  counter: number,
  input: Uint8Array,
  output: Uint8Array,
): Operation {
  const op = operation(CHACHA_STREAM, KEY | START | XOR, key, nonce, input, output);
  op.option = 20;
  op.counterLow = counter;
  return op;
}

export function littleEndian64(value: number): Uint8Array {
  const bytes = new Uint8Array(8);
  for (let i = 0; value > 0; i++, value = Math.floor(value / 256)) bytes[i] = value % 256;
  return bytes;
}

/** Poly1305 of `parts`, one after another. `last` writes `tag`, or says whether it holds. */
export function* poly1305Of(
  key: Uint8Array,
  parts: Uint8Array[],
  last: typeof FINISH | typeof VERIFY,
  tag: Uint8Array,
): Plan {
  const total = parts.reduce((sum, part) => sum + part.length, 0);
  // A kernel takes whole blocks until its last step, so the ends of the parts meet here.
  const held = new Uint8Array(total <= JOINED_BYTES ? total : POLY1305_BLOCK_BYTES);
  let heldLength = 0;
  const op = operation(POLY1305, KEY | START | KEEP, key);
  const taking = (input: Uint8Array, then: number): Operation =>
    Object.assign(op, { steps: AUTHENTICATE | then, input });
  try {
    if (total > JOINED_BYTES) yield op;
    for (let part of parts) {
      const room = held.length - heldLength;
      if (part.length > room) {
        held.set(part.subarray(0, room), heldLength);
        yield taking(held, KEEP);
        const end = part.length - ((part.length - room) % POLY1305_BLOCK_BYTES);
        yield taking(part.subarray(room, end), KEEP);
        [part, heldLength] = [part.subarray(end), 0];
      }
      held.set(part, heldLength);
      heldLength += part.length;
    }
    Object.assign(op, { tag, tagLength: tag.length });
    if (total <= JOINED_BYTES) return yield taking(held, KEY | START | last);
    return yield taking(held.subarray(0, heldLength), last);
  } finally {
    held.fill(0);
    if (op.key !== key) op.key.fill(0);
  }
}

/**
 * draft-agl-tls-chacha20poly1305-04, with its 8-byte nonce. Unlike in RFC 8439 nothing is padded,
 * and each length follows its part.
 */
export const CHACHA_POLY1305_ORIGINAL: Mode = {
  family: CHACHA,
  *plan({ steps, key, nonce, aad, input, output, tag = EMPTY }) {
    const oneTimeKey = new Uint8Array(32);
    const macInput = (ciphertext: Uint8Array): Uint8Array[] =>
      [aad, ciphertext].flatMap((part) => [part, littleEndian64(part.length)]);
    try {
      yield chacha20From(key, nonce, 0, oneTimeKey, oneTimeKey);
      if (steps & VERIFY && !(yield* poly1305Of(oneTimeKey, macInput(input), VERIFY, tag))) {
        return false;
      }
      yield chacha20From(key, nonce, 1, input, output);
      if (steps & FINISH) yield* poly1305Of(oneTimeKey, macInput(output), FINISH, tag);
      return true;
    } finally {
      wipe(oneTimeKey);
    }
  },
};
