// XChaCha20-Poly1305 with a random nonce in front.

import { copyInto, EMPTY, viewOf } from '../../base/bytes.js';
import { backendFor } from '../../engine/backends/select.js';
import { CHACHA, CHACHA_POLY1305 } from '../../engine/kernels/chacha.js';
import { NONCE_BYTES, OVERHEAD, TAG_BYTES } from '../../engine/many.js';
import { allocateResult } from '../../engine/memory.js';
import type { Operation } from '../../engine/operation.js';
import { poly1305Scheme } from '../arx/poly1305-aead.js';
import { checkBytes, checkSized } from '../check.js';
import { fillRandom } from '../random.js';
import type { Bytes } from '../types.js';
import { type AeadScheme, complete, forgery, messageOperation, withData } from './message.js';

export const SEAL: AeadScheme = /* @__PURE__ */ poly1305Scheme(CHACHA_POLY1305, NONCE_BYTES, {
  withAAD: true,
});

/** What `seal` gives, behind a copy of `prefix`, in one new array. */
export function sealBehind(prefix: Uint8Array, key: unknown, data: unknown, aad: unknown): Bytes {
  const [sealed, op] = prepareSeal(key, data, aad, prefix);
  complete(SEAL, op);
  return sealed;
}

/** What `seal` gives under a nonce that the caller has drawn. */
export function sealUnder(nonce: Uint8Array, key: unknown, data: unknown, aad: unknown): Bytes {
  const [sealed, op] = prepareSeal(key, data, aad, EMPTY, nonce);
  complete(SEAL, op);
  return sealed;
}

/** Opens the sealed message that begins at byte `start`. */
export function openFrom(start: number, key: unknown, sealed: unknown, aad: unknown): Bytes {
  return complete(SEAL, prepareOpen(key, sealed, aad, start));
}

/** The sealed message with its prefix and nonce filled in, and the operation that writes the rest. */
export function prepareSeal(
  key: unknown,
  data: unknown,
  aad: unknown,
  prefix: Uint8Array = EMPTY,
  nonce?: Uint8Array,
): [Bytes, Operation] {
  const checkedKey = checkSized(key, 'key', SEAL.keyLengths);
  const input = checkBytes(data, 'data');
  const op = messageOperation(SEAL, SEAL.sealSteps, checkedKey, EMPTY, aad, TAG_BYTES);
  const start = prefix.length;
  const sealed = allocateResult(start + input.length + OVERHEAD);
  if (start) copyInto(sealed, prefix);
  const place = sealed.subarray(start, start + NONCE_BYTES);
  if (nonce) copyInto(place, nonce);
  else if (!backendFor(CHACHA).random?.(place)) fillRandom(place);
  op.nonce = place;
  op.input = input;
  op.output = sealed.subarray(start + NONCE_BYTES);
  op.isOutputNew = true;
  return [sealed, op];
}

export function prepareOpen(key: unknown, sealed: unknown, aad: unknown, start = 0): Operation {
  const checkedKey = checkSized(key, 'key', SEAL.keyLengths);
  const input = checkBytes(sealed, 'sealed');
  const op = messageOperation(SEAL, SEAL.openSteps, checkedKey, EMPTY, aad, TAG_BYTES);
  const length = input.length - start - OVERHEAD;
  if (length < 0) throw forgery(SEAL);
  op.nonce = viewOf(input, start, NONCE_BYTES);
  return withData(SEAL, op, viewOf(input, start + NONCE_BYTES, length + TAG_BYTES), undefined);
}
