import { isBytes, viewOf } from '../../base/bytes.js';
import { DECRYPT, ENCRYPT, FINISH, KEY, START, VERIFY } from '../../engine/abi.js';
import { SECRETBOX } from '../../engine/kernels/salsa.js';
import type { AeadScheme } from '../aead/message.js';
import { outputFor } from '../check.js';
import type { Bytes } from '../types.js';
import { poly1305Scheme } from './poly1305-aead.js';

/**
 * noble takes an output 32 bytes longer than the input, and puts the result at its end.
 * Outputs of exactly that size get the same treatment.
 */
function secretboxOutput(length: number, output: unknown, isSealing: boolean): Bytes {
  const offset = isSealing ? 16 : 48;
  if (!isBytes(output) || output.length !== length + offset) return outputFor(length, output);
  return viewOf(output, offset, length) as Bytes;
}

export function secretboxScheme(): AeadScheme {
  return {
    ...poly1305Scheme(SECRETBOX, 24),
    sealSteps: KEY | START | ENCRYPT | FINISH,
    openSteps: KEY | START | DECRYPT | VERIFY,
    outputFor: secretboxOutput,
  };
}
