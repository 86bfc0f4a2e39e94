// The forms of GCM that derive something before the kernel runs.

import { addTo, copyOf, double, xorBytes } from '../base/block.js';
import { wipe } from '../base/bytes.js';
import { KEY } from '../engine/abi.js';
import { AES, GCM, GHASH } from '../engine/kernels/aes.js';
import { type Mode, type Operation, operation } from '../engine/operation.js';
import { encrypting, expandForward, freshKey, summing } from './parts.js';

/** The message of `op`, for the kernel. A spread would give it a shape of its own, and be slower. */
function asGcm(op: Operation, key: Uint8Array, nonce: Uint8Array): Operation {
  const result = operation(GCM, op.steps | KEY, key, nonce, op.input, op.output);
  result.aad = op.aad;
  result.tag = op.tag;
  result.tagLength = op.tagLength;
  return result;
}

/** GCM with a nonce that does not have 12 bytes, which is hashed to J0 (SP 800-38D, section 7.1). */
export const GCM_HASHED_NONCE: Mode = {
  family: AES,
  *plan(op) {
    const hashKey = new Uint8Array(16);
    const j0 = new Uint8Array(16);
    const length = new Uint8Array(16);
    addTo(length, 8 * op.nonce.length);
    try {
      yield encrypting(freshKey(op.key), hashKey);
      yield summing(GHASH, freshKey(hashKey), op.nonce, j0);
      xorBytes(j0, length);
      yield summing(GHASH, freshKey(hashKey), j0, j0);
      return yield asGcm(op, op.key, j0);
    } finally {
      wipe(hashKey, j0);
    }
  },
};

/** XAES-256-GCM (c2sp.org/XAES-256-GCM): CMAC of the nonce's first half gives the message's key. */
export const XAES: Mode = {
  family: AES,
  expand: expandForward,
  *plan(op) {
    const k1 = new Uint8Array(16);
    const key = new Uint8Array(32);
    try {
      yield encrypting(op, k1);
      double(k1);
      for (let half = 0; half < 2; half++) {
        key[16 * half + 1] = half + 1;
        key[16 * half + 2] = 0x58; // "X"
        for (let i = 0; i < 12; i++) key[16 * half + 4 + i] = op.nonce[i];
        xorBytes(key, k1, 16 * half);
      }
      yield encrypting(op, key);
      return yield asGcm(op, key, copyOf(op.nonce, 12, 12));
    } finally {
      wipe(k1, key);
    }
  },
};
