// What the adapters share of OpenSSL's conventions.

import { copyOf } from '../../base/block.js';
import { KEY, START } from '../../engine/abi.js';
import { CHACHA_STREAM } from '../../engine/kernels/chacha.js';
import { type Operation, operation } from '../../engine/operation.js';

export const FULL_TAG_BYTES = 16;

/** SP 800-38D, section 5.2.1.2. */
export const GCM_TAG_LENGTHS: readonly number[] = [4, 8, 12, 13, 14, 15, 16];
export const POLY1305_TAG_LENGTHS: readonly number[] = /* @__PURE__ */ Array.from(
  { length: 16 },
  (_, i) => i + 1,
);

/**
 * Starts ChaCha20, and then does `step`. OpenSSL's 32-bit counter carries into the next word, so its
 * IV is the original ChaCha's 64-bit counter and nonce.
 */
export function startChaCha20(key: Uint8Array, iv: Uint8Array, step: number): Operation {
  const op = operation(CHACHA_STREAM, KEY | START | step, key, copyOf(iv, 8, 8));
  const counter = new DataView(iv.buffer, iv.byteOffset);
  op.counterLow = counter.getUint32(0, true);
  op.counterHigh = counter.getUint32(4, true);
  op.option = 20;
  return op;
}
