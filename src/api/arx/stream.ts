// The unauthenticated forms of ChaCha and Salsa.

import { codedError, wrongType, wrongValue } from '../../base/errors.js';
import { KEY, START, XOR } from '../../engine/abi.js';
import type { Kernel } from '../../engine/operation.js';
import { operation } from '../../engine/operation.js';
import { perform } from '../../engine/perform.js';
import type { Core } from '../../portable/arx/stream.js';
import { subkey } from '../../portable/arx/subkey.js';
import { checkBytes, checkInteger, checkNoSurplus, checkSized, outputFor } from '../check.js';
import { keystream } from '../keystream.js';
import type { Keystream, XorStream } from '../types.js';

/** Only the original designs, with their 8-byte nonce, have a 16-byte key. */
function keyLengthsFor(nonceLength: number): number[] {
  return nonceLength === 8 ? [16, 32] : [32];
}

/** A one-shot call stops short of the last 32-bit counter, whatever its nonce, as noble's does. */
const LAST_BLOCK = 2 ** 32 - 2;

export function defineXorStream(kernel: Kernel, nonceLength: number, rounds: number): XorStream {
  const keyLengths = keyLengthsFor(nonceLength);
  const nonceLengths = [nonceLength];
  return (key, nonce, data, output, counter, ...surplus: []) => {
    checkNoSurplus(surplus, '(key, nonce, data, output, counter)');
    checkSized(key, 'key', keyLengths);
    checkSized(nonce, 'nonce', nonceLengths);
    const { length } = checkBytes(data, 'data');
    const first = checkInteger(counter ?? 0, 'counter');
    const last = first + Math.max(0, Math.ceil(length / 64) - 1);
    if (last > LAST_BLOCK) {
      const message = `counter overflow: expected blocks up to ${LAST_BLOCK}, got block ${last}`;
      throw codedError('ERR_LIMIT', message);
    }
    const result = outputFor(length, output);
    const op = operation(kernel, KEY | START | XOR, key, nonce, data, result);
    op.option = rounds;
    op.counterLow = first;
    perform(op);
    return result;
  };
}

export function arxKeystream(
  kernel: Kernel,
  key: Uint8Array,
  nonce: Uint8Array,
  nonceLengths: readonly number[],
  rounds: number,
): Keystream {
  const ownNonce = new Uint8Array(checkSized(nonce, 'nonce', nonceLengths));
  const ownKey = new Uint8Array(checkSized(key, 'key', keyLengthsFor(nonce.length)));
  return keystream({
    length: 64n << (nonce.length === 12 ? 32n : 64n),
    apply(position, input, output) {
      const op = operation(kernel, KEY | START | XOR, ownKey, ownNonce, input, output);
      op.option = rounds;
      op.counterLow = Number((position >> 6n) & 0xffffffffn);
      op.counterHigh = Number(position >> 38n);
      perform(op);
    },
    destroy: () => void ownKey.fill(0),
  });
}

/** The little-endian view of an array of at least `count` 32-bit words. */
function wordView(words: unknown, name: string, count: number): DataView {
  if (!ArrayBuffer.isView(words) || (words as Uint32Array).BYTES_PER_ELEMENT !== 4) {
    throw wrongType(name, 'Uint32Array', words);
  }
  if (words.byteLength < 4 * count) throw wrongValue(name, `${count} words`, words.byteLength / 4);
  return new DataView(words.buffer, words.byteOffset);
}

/** HChaCha20 or HSalsa20, on arrays of words that are views of bytes. */
export function deriveInto(
  core: Core,
  constants: Uint32Array,
  key: Uint32Array,
  input: Uint32Array,
  output: Uint32Array,
): void {
  subkey(
    core,
    wordView(constants, 'constants', 4),
    wordView(key, 'key', 8),
    wordView(input, 'input', 4),
    wordView(output, 'output', 8),
  );
}
