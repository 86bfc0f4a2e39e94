// XChaCha20-Poly1305 with a random nonce in front.

import { viewOf } from '../../base/bytes.js';
import { CHACHA_POLY1305 } from '../../engine/kernels/chacha.js';
import type { Operation } from '../../engine/operation.js';
import { poly1305Scheme } from '../arx/poly1305-aead.js';
import { checkBytes, checkSized } from '../check.js';
import { fillRandom } from '../random.js';
import type { Bytes } from '../types.js';
import { type AeadScheme, forgery, messageOperation, withData } from './message.js';

const NONCE_BYTES = 24;
const TAG_BYTES = 16;

export const SEAL: AeadScheme = /* @__PURE__ */ poly1305Scheme(CHACHA_POLY1305, NONCE_BYTES, {
  withAAD: true,
});

/** The sealed message with its nonce filled in, and the operation that writes the rest. */
export function prepareSeal(key: unknown, data: unknown, aad: unknown): [Bytes, Operation] {
  const checkedKey = checkSized(key, 'key', SEAL.keyLengths);
  const input = checkBytes(data, 'data');
  const sealed = new Uint8Array(NONCE_BYTES + input.length + TAG_BYTES);
  const nonce = fillRandom(sealed.subarray(0, NONCE_BYTES));
  const op = messageOperation(SEAL, SEAL.sealSteps, checkedKey, nonce, aad, TAG_BYTES);
  return [sealed, withData(SEAL, op, input, sealed.subarray(NONCE_BYTES))];
}

export function prepareOpen(key: unknown, sealed: unknown, aad: unknown): Operation {
  const checkedKey = checkSized(key, 'key', SEAL.keyLengths);
  const input = checkBytes(sealed, 'sealed');
  const nonce = input.subarray(0, NONCE_BYTES);
  const op = messageOperation(SEAL, SEAL.openSteps, checkedKey, nonce, aad, TAG_BYTES);
  if (input.length < NONCE_BYTES) throw forgery(SEAL);
  return withData(SEAL, op, viewOf(input, NONCE_BYTES, input.length - NONCE_BYTES), undefined);
}
