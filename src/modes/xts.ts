// XTS (IEEE 1619, section 5), with ciphertext stealing for a last block that is not whole.

import { copyOf, partOf } from '../base/block.js';
import { equal, wipe } from '../base/bytes.js';
import { DECRYPT, ENCRYPT } from '../engine/abi.js';
import { AES, XTS_DECRYPT, XTS_ENCRYPT } from '../engine/kernels/aes.js';
import type { Mode } from '../engine/operation.js';
import { applying, encrypting, freshKey } from './parts.js';

/** Such a key must not encrypt: it gives the tweaks away. */
export function hasEqualHalves(key: Uint8Array): boolean {
  const half = key.length / 2;
  const halves = [copyOf(key, 0, half), copyOf(key, half, half)] as const;
  const isEqual = equal(...halves);
  wipe(...halves);
  return isEqual;
}

export const XTS: Mode = {
  family: AES,
  *plan({ key, nonce, input, output, steps }) {
    const [kernel, step] = steps & ENCRYPT ? [XTS_ENCRYPT, ENCRYPT] : [XTS_DECRYPT, DECRYPT];
    const half = key.length / 2;
    const dataKey = freshKey(copyOf(key, 0, half));
    const tweakKey = freshKey(copyOf(key, half, half));
    const stolen = input.length % 16;
    const end = stolen ? input.length - stolen - 16 : input.length;
    const tweak = copyOf(nonce, 0, 16);
    const nextTweak = new Uint8Array(16);
    const spare = new Uint8Array(16);
    const block = copyOf(input, end, 16);
    try {
      yield encrypting(tweakKey, tweak);
      yield applying(
        kernel,
        step,
        dataKey,
        tweak,
        partOf(input, 0, end),
        partOf(output, 0, end),
        tweak,
      );
      if (!stolen) return true;

      // The spare block is run only to learn the tweak after it.
      yield applying(kernel, step, dataKey, tweak, spare, spare, nextTweak);
      const [first, second] = step === ENCRYPT ? [tweak, nextTweak] : [nextTweak, tweak];
      yield applying(kernel, step, dataKey, first, block, block);
      for (let i = 0; i < stolen; i++) {
        const byte = input[end + 16 + i];
        output[end + 16 + i] = block[i];
        block[i] = byte;
      }
      yield applying(kernel, step, dataKey, second, block, block);
      output.set(block, end);
      return true;
    } finally {
      wipe(dataKey.key, tweakKey.key, tweak, nextTweak, spare, block);
    }
  },
};
