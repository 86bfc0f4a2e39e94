// A short message of XChaCha20-Poly1305 with its nonce in front, in one crossing. At this size, a
// view of the nonce or a call of `getRandomValues` would cost more than the cipher.
//
// As in `cross.ts`, every length has been read beforehand, and the arrays go only to built-ins.

import { copyInto } from '../../base/bytes.js';
import type { Header } from '../../base/header.js';
import {
  ABSORB,
  DECRYPT,
  ENCRYPT,
  FINISH,
  KEY,
  KEY_AT,
  NONCE_AT,
  START,
  VERIFY,
  WINDOW_AT,
} from '../abi.js';
import type { Backend } from '../backends/backend.js';
import { CHACHA_POLY1305 } from '../kernels/chacha.js';
import { clearWindow, view } from './frame.js';

export const KEY_BYTES = 32;
export const NONCE_BYTES = 24;
export const TAG_BYTES = 16;
/** How much longer a sealed message is than its data. */
export const OVERHEAD: number = NONCE_BYTES + TAG_BYTES;

/** Checked arguments. The data and the AAD together are within the engine's `copyLimit`. */
export interface Short {
  readonly key: Uint8Array;
  /** The data, or the sealed message and whatever precedes it. */
  readonly input: Uint8Array;
  /** Of the data alone. */
  readonly length: number;
  readonly aad: Uint8Array;
  readonly aadLength: number;
}

function headerFor(steps: number, { length, aadLength }: Short): Header {
  return {
    definition: CHACHA_POLY1305.definition,
    steps: KEY | START | ABSORB | steps,
    keyLength: KEY_BYTES,
    nonceLength: NONCE_BYTES,
    option: 20,
    counterLow: 0,
    counterHigh: 0,
    dataLength: length,
    tagLength: TAG_BYTES,
    aadLength,
    tagFirst: false,
  };
}

/**
 * Writes the sealed message to `output` from byte `start`, under a nonce from the operating system.
 * Returns false, with nothing written, if the engine cannot get one.
 */
export function sealShort(
  backend: Backend,
  message: Short,
  output: Uint8Array,
  start: number,
): boolean {
  const { frame, runWithNonce } = backend;
  const { length, aadLength } = message;
  if (!runWithNonce) return false;
  try {
    copyInto(frame, message.key, KEY_AT);
    copyInto(frame, message.input, WINDOW_AT);
    if (aadLength) copyInto(frame, message.aad, WINDOW_AT + length + TAG_BYTES);
    if (runWithNonce(headerFor(ENCRYPT | FINISH, message))) {
      copyInto(output, view(backend, NONCE_AT, NONCE_BYTES), start);
      copyInto(output, view(backend, WINDOW_AT, length + TAG_BYTES), start + NONCE_BYTES);
      return true;
    }
  } catch (error) {
    frame.fill(0);
    throw error;
  }
  frame.fill(0, KEY_AT, WINDOW_AT + length);
  return false;
}

/** The data of the sealed message that begins at byte `start`, or nothing if its tag is wrong. */
export function openShort(
  backend: Backend,
  message: Short,
  start: number,
): Uint8Array<ArrayBuffer> | undefined {
  const { frame } = backend;
  const { length, aadLength } = message;
  const dataAt = WINDOW_AT + start + NONCE_BYTES;
  const end = dataAt + length + TAG_BYTES;
  try {
    copyInto(frame, message.key, KEY_AT);
    copyInto(frame, message.input, WINDOW_AT);
    frame.copyWithin(NONCE_AT, dataAt - NONCE_BYTES, dataAt);
    frame.copyWithin(WINDOW_AT, dataAt, end);
    if (aadLength) copyInto(frame, message.aad, WINDOW_AT + length + TAG_BYTES);
    // One pass, since nobody sees the window before the tag has held.
    const header = headerFor(DECRYPT | VERIFY, message);
    const isAuthentic = backend.run(header, CHACHA_POLY1305.portable) >= 0;
    const data = isAuthentic ? new Uint8Array(view(backend, WINDOW_AT, length)) : undefined;
    clearWindow(frame, start + length + OVERHEAD + aadLength);
    return data;
  } catch (error) {
    frame.fill(0);
    throw error;
  }
}
