// XChaCha20-Poly1305 with a random nonce in front.

import { EMPTY, viewOf } from '../../base/bytes.js';
import { CHACHA_POLY1305 } from '../../engine/kernels/chacha.js';
import type { Operation } from '../../engine/operation.js';
import { poly1305Scheme } from '../arx/poly1305-aead.js';
import { checkBytes, checkSized } from '../check.js';
import { fillRandom } from '../random.js';
import type { Bytes } from '../types.js';
import { type AeadScheme, complete, forgery, messageOperation, withData } from './message.js';

const NONCE_BYTES = 24;
const TAG_BYTES = 16;

export const SEAL: AeadScheme = /* @__PURE__ */ poly1305Scheme(CHACHA_POLY1305, NONCE_BYTES, {
  withAAD: true,
});

/** What `seal` gives, behind a copy of `prefix`, in one new array. */
export function sealBehind(prefix: Uint8Array, key: unknown, data: unknown, aad: unknown): Bytes {
  const [sealed, op] = prepareSeal(key, data, aad, prefix);
  complete(SEAL, op);
  return sealed;
}

/** Opens the sealed message that begins at byte `start`. */
export function openFrom(start: number, key: unknown, sealed: unknown, aad: unknown): Bytes {
  return complete(SEAL, prepareOpen(key, sealed, aad, start));
}

/** The sealed message with its nonce filled in, and the operation that writes the rest. */
export function prepareSeal(
  key: unknown,
  data: unknown,
  aad: unknown,
  prefix: Uint8Array = EMPTY,
): [Bytes, Operation] {
  const checkedKey = checkSized(key, 'key', SEAL.keyLengths);
  const input = checkBytes(data, 'data');
  const dataAt = prefix.length + NONCE_BYTES;
  const sealed = new Uint8Array(dataAt + input.length + TAG_BYTES);
  sealed.set(prefix);
  const nonce = fillRandom(sealed.subarray(prefix.length, dataAt));
  const op = messageOperation(SEAL, SEAL.sealSteps, checkedKey, nonce, aad, TAG_BYTES);
  return [sealed, withData(SEAL, op, input, sealed.subarray(dataAt))];
}

export function prepareOpen(key: unknown, sealed: unknown, aad: unknown, start = 0): Operation {
  const checkedKey = checkSized(key, 'key', SEAL.keyLengths);
  const input = checkBytes(sealed, 'sealed');
  const dataAt = start + NONCE_BYTES;
  const nonce = input.subarray(start, dataAt);
  const op = messageOperation(SEAL, SEAL.openSteps, checkedKey, nonce, aad, TAG_BYTES);
  if (input.length < dataAt) throw forgery(SEAL);
  return withData(SEAL, op, viewOf(input, dataAt, input.length - dataAt), undefined);
}
