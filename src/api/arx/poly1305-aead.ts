import {
  ABSORB,
  AUTHENTICATE,
  ENCRYPT,
  FINISH,
  KEY,
  START,
  VERIFY,
  XOR,
} from '../../engine/abi.js';
import type { Kernel } from '../../engine/operation.js';
import type { AeadScheme } from '../aead/message.js';
import { checkInteger } from '../check.js';

/** What ChaCha20-Poly1305, XChaCha20-Poly1305 and secretbox have in common. */
export function poly1305Scheme(
  algorithm: Kernel,
  nonceLength: number,
  properties?: { withAAD: true },
): AeadScheme {
  return {
    algorithm,
    sealSteps: KEY | START | ABSORB | ENCRYPT | FINISH,
    // The tag comes first, so that a forgery leaves the output untouched.
    openSteps: KEY | START | ABSORB | AUTHENTICATE | VERIFY | XOR,
    option: 20,
    params: { blockSize: 64, nonceLength, tagLength: 16, ...properties },
    keyLengths: [32],
    nonceLengths: [nonceLength, nonceLength],
    // Block 0 makes the Poly1305 key, and the last is block 2^32 - 2.
    maxLength: () => 2 ** 38 - 128,
    optionNames: ['tagLength'],
    tagLength: ({ tagLength }) =>
      tagLength == null ? 16 : checkInteger(tagLength, 'tagLength', 16, 16),
    forged: 'invalid tag',
  };
}
