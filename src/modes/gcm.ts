// The forms of GCM that derive something before the kernel runs.

import { addTo, copyOf, double, xorBytes } from '../base/block.js';
import { KEY } from '../base/frame.js';
import { GCM, GHASH } from '../engine/families/aes.js';
import type { Mode } from '../engine/operation.js';
import { encrypting, expandForward, freshKey, summing, wipe } from './parts.js';

/** GCM with a nonce that does not have 12 bytes, which is hashed to J0 (SP 800-38D, section 7.1). */
export const GCM_HASHED_NONCE: Mode = {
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
      return yield { ...op, algorithm: GCM, steps: op.steps | KEY, nonce: j0 };
    } finally {
      wipe(hashKey, j0);
    }
  },
};

/** XAES-256-GCM (c2sp.org/XAES-256-GCM): CMAC of the nonce's first half gives the message's key. */
export const XAES: Mode = {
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
        key.set(copyOf(op.nonce, 0, 12), 16 * half + 4);
        xorBytes(key, k1, 16 * half);
      }
      yield encrypting(op, key);
      const nonce = copyOf(op.nonce, 12, 12);
      return yield { ...op, algorithm: GCM, steps: op.steps | KEY, key, nonce };
    } finally {
      wipe(k1, key);
    }
  },
};
