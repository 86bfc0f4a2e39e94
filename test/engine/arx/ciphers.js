// The ciphers of this folder, ours and others', behind one calling convention each.

import { createCipheriv } from 'node:crypto';
import * as chacha from 'fleetcipher/chacha';
import * as salsa from 'fleetcipher/salsa';
import { load } from '../../oracles/index.js';
import { concat } from '../../support/bytes.js';

export const ours = { ...chacha, ...salsa };

export const noble = {
  ...(await load('@noble/ciphers/chacha.js')),
  ...(await load('@noble/ciphers/salsa.js')),
  ...(await load('@noble/ciphers/_poly1305.js')),
};

export const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;

export const STREAM_NONCE_LENGTHS = {
  chacha20: 12,
  chacha20orig: 8,
  xchacha20: 24,
  chacha8: 12,
  chacha12: 12,
  salsa20: 8,
  xsalsa20: 24,
};

/** By cipher, other libraries' ways to seal `(key, nonce, data, aad)`. */
export const SEALERS = {
  chacha20poly1305: {
    libsodium: (key, nonce, data, aad) =>
      sodium.crypto_aead_chacha20poly1305_ietf_encrypt(data, aad, null, nonce, key),
    'node:crypto'(key, nonce, data, aad) {
      const cipher = createCipheriv('chacha20-poly1305', key, nonce, { authTagLength: 16 }).setAAD(
        aad,
      );
      return concat(cipher.update(data), cipher.final(), cipher.getAuthTag());
    },
  },
  xchacha20poly1305: {
    libsodium: (key, nonce, data, aad) =>
      sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(data, aad, null, nonce, key),
  },
  chacha20poly1305orig: {
    libsodium: (key, nonce, data, aad) =>
      sodium.crypto_aead_chacha20poly1305_encrypt(data, aad, null, nonce, key),
  },
  xsalsa20poly1305: {
    libsodium: (key, nonce, data) => sodium.crypto_secretbox_easy(data, nonce, key),
  },
};

/** OpenSSL's ChaCha20 with an 8-byte nonce, whose counter carries into its high word. */
export function opensslKeystream(key, nonce, block, length) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64LE(block);
  return createCipheriv('chacha20', key, concat(counter, nonce)).update(Buffer.alloc(length));
}

/** One block of Salsa20, word for word from the specification, for counters that no peer takes. */
export function salsaBlock(key, nonce, block) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64LE(block);
  const [c0, c1, c2, c3] = ['expa', 'nd 3', '2-by', 'te k'].map((part) => Buffer.from(part));
  const input = new Uint32Array(
    concat(c0, key.subarray(0, 16), c1, nonce, counter, c2, key.subarray(16), c3).buffer,
  );
  const x = input.slice();
  for (let round = 0; round < 20; round++) {
    for (let diagonal = 0; diagonal < 4; diagonal++) {
      const at = (i) =>
        round % 2 ? 4 * diagonal + ((diagonal + i) % 4) : 4 * ((diagonal + i) % 4) + diagonal;
      for (const [i, bits] of [7, 9, 13, 18].entries()) {
        const sum = (x[at(i)] + x[at(i + 3)]) | 0;
        x[at(i + 1)] ^= (sum << bits) | (sum >>> (32 - bits));
      }
    }
  }
  return new Uint8Array(x.map((word, i) => word + input[i]).buffer);
}
