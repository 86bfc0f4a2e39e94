// Two ways to reach Node's own ciphers.

import { createCipheriv, createDecipheriv } from 'node:crypto';
import { load } from './peers/index.js';

const { default: cryptoAsync } = await load('@ronomon/crypto-async');

/** An empty `Buffer` of its own makes crypto-async abort. */
const NOTHING = Buffer.alloc(1);

/**
 * An AEAD with a 16-byte attached tag, through crypto-async's synchronous offset form: the cheapest
 * way from JavaScript to OpenSSL. `output` must have 32 bytes to spare.
 *
 * @param {string} algorithm @param {boolean} isSealing
 * @param {Buffer} key @param {Buffer} nonce @param {Buffer} input @param {Buffer} output
 */
export function openssl(algorithm, isSealing, key, nonce, input, output) {
  const length = input.length - (isSealing ? 0 : 16);
  // biome-ignore format: a buffer and its range to a line
  cryptoAsync.cipher(
    algorithm, isSealing ? 1 : 0,
    key, 0, key.length,
    nonce, 0, nonce.length,
    input, 0, length,
    output, 0,
    NOTHING, 0, 0,
    isSealing ? output : input, length, 16,
  );
  return output;
}

/**
 * The same through `node:crypto`, allocating. Joining the parts is left out of its time.
 *
 * @param {string} algorithm @param {boolean} isSealing
 * @param {Buffer} key @param {Buffer} nonce @param {Buffer} input
 * @returns {Buffer[]}
 */
export function nodeCrypto(algorithm, isSealing, key, nonce, input) {
  const name = /** @type {import('node:crypto').CipherGCMTypes} */ (algorithm);
  if (isSealing) {
    const cipher = createCipheriv(name, key, nonce, { authTagLength: 16 });
    return [cipher.update(input), cipher.final(), cipher.getAuthTag()];
  }
  const cipher = createDecipheriv(name, key, nonce, { authTagLength: 16 });
  cipher.setAuthTag(input.subarray(-16));
  return [cipher.update(input.subarray(0, -16)), cipher.final()];
}

/** @param {Uint8Array} ours @param {Uint8Array[]} parts */
export const equalsJoined = (ours, parts) => Buffer.concat(parts).equals(ours);

/** @param {Uint8Array} ours @param {Buffer} output */
export const equalsStart = (ours, output) => output.subarray(0, ours.length).equals(ours);
