// XChaCha20-Poly1305 with a random nonce in front.

import { viewOf } from '../../base/bytes.js';
import { backendFor } from '../../engine/backends/select.js';
import { CHACHA, CHACHA_POLY1305 } from '../../engine/kernels/chacha.js';
import type { Operation } from '../../engine/operation.js';
import {
  NONCE_BYTES,
  OVERHEAD,
  openShort,
  type Short,
  sealShort,
  TAG_BYTES,
} from '../../engine/sync/sealed.js';
import { poly1305Scheme } from '../arx/poly1305-aead.js';
import { checkBytes, checkSized } from '../check.js';
import { fillRandom } from '../random.js';
import type { Bytes } from '../types.js';
import {
  type AeadScheme,
  checkAad,
  complete,
  forgery,
  messageOperation,
  withData,
} from './message.js';

export const SEAL: AeadScheme = /* @__PURE__ */ poly1305Scheme(CHACHA_POLY1305, NONCE_BYTES, {
  withAAD: true,
});

/** The input has `extra` bytes beside the data. */
function checkMessage(
  key: unknown,
  input: unknown,
  name: string,
  aad: unknown,
  extra: number,
): Short {
  const checkedKey = checkSized(key, 'key', SEAL.keyLengths);
  const bytes = checkBytes(input, name);
  const checkedAad = checkAad(SEAL, aad);
  const length = bytes.length - extra;
  return { key: checkedKey, input: bytes, length, aad: checkedAad, aadLength: checkedAad.length };
}

/** What `seal` gives, behind a copy of `prefix`, in one new array. */
export function sealBehind(prefix: Uint8Array, key: unknown, data: unknown, aad: unknown): Bytes {
  const message = checkMessage(key, data, 'data', aad, 0);
  const backend = backendFor(CHACHA);
  const start = prefix.length;
  const sealed = new Uint8Array(start + message.length + OVERHEAD);
  if (start) sealed.set(prefix);
  const isShort = message.length + message.aadLength <= backend.copyLimit;
  if (!(isShort && sealShort(backend, message, sealed, start))) {
    complete(SEAL, sealing(message, sealed, start));
  }
  return sealed;
}

/** What `seal` gives under a nonce that the caller has drawn. */
export function sealUnder(nonce: Uint8Array, key: unknown, data: unknown, aad: unknown): Bytes {
  const [sealed, op] = prepareSeal(key, data, aad, nonce);
  complete(SEAL, op);
  return sealed;
}

/** Opens the sealed message that begins at byte `start`. */
export function openFrom(start: number, key: unknown, sealed: unknown, aad: unknown): Bytes {
  const message = checkMessage(key, sealed, 'sealed', aad, start + OVERHEAD);
  if (message.length < 0) throw forgery(SEAL);
  const backend = backendFor(CHACHA);
  if (start + message.length + message.aadLength > backend.copyLimit) {
    return complete(SEAL, opening(message, start));
  }
  const data = openShort(backend, message, start);
  if (!data) throw forgery(SEAL);
  return data;
}

/** The sealed message with its nonce filled in, and the operation that writes the rest. */
export function prepareSeal(
  key: unknown,
  data: unknown,
  aad: unknown,
  nonce?: Uint8Array,
): [Bytes, Operation] {
  const message = checkMessage(key, data, 'data', aad, 0);
  const sealed = new Uint8Array(message.length + OVERHEAD);
  return [sealed, sealing(message, sealed, 0, nonce)];
}

export function prepareOpen(key: unknown, sealed: unknown, aad: unknown): Operation {
  const message = checkMessage(key, sealed, 'sealed', aad, OVERHEAD);
  if (message.length < 0) throw forgery(SEAL);
  return opening(message, 0);
}

function sealing(message: Short, sealed: Bytes, start: number, nonce?: Uint8Array): Operation {
  const dataAt = start + NONCE_BYTES;
  const place = sealed.subarray(start, dataAt);
  if (nonce) place.set(nonce);
  else fillRandom(place);
  const op = messageOperation(SEAL, SEAL.sealSteps, message.key, place, message.aad, TAG_BYTES);
  return withData(SEAL, op, message.input, sealed.subarray(dataAt));
}

function opening({ key, input, length, aad }: Short, start: number): Operation {
  const nonce = viewOf(input, start, NONCE_BYTES);
  const op = messageOperation(SEAL, SEAL.openSteps, key, nonce, aad, TAG_BYTES);
  return withData(SEAL, op, viewOf(input, start + NONCE_BYTES, length + TAG_BYTES), undefined);
}
