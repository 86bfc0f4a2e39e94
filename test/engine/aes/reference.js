// Outside implementations of every mode, each as `(key, nonce, data, aad) => sealed`.

import { createCipheriv } from 'node:crypto';
import * as aes from 'fleetcipher/aes';
import { load } from '../../oracles/index.js';
import { concat, filled, hex } from '../../support/bytes.js';

export const noble = {
  ...(await load('@noble/ciphers/aes.js')),
  ...(await load('@noble/ciphers/_polyval.js')),
  ...(await load('@noble/ciphers/ff1.js')),
};

export const FORGED = { code: 'ERR_AUTHENTICATION', name: 'Error' };
export const WRONG_TYPE = { code: 'ERR_INVALID_ARGUMENT', name: 'TypeError' };
export const WRONG_SIZE = { code: 'ERR_INVALID_ARGUMENT', name: 'RangeError' };
export const UNPADDED = { disablePadding: true };

export function nodeCipher(name, key, nonce, data, isPadded = true) {
  const cipher = createCipheriv(name, key, nonce).setAutoPadding(isPadded);
  return concat(cipher.update(data), cipher.final());
}

/** AES itself, on whole blocks. */
export const blocks = (key, data) =>
  nodeCipher(`aes-${8 * key.length}-ecb`, key, null, data, false);

export function nodeAead(mode, key, nonce, data, aad, authTagLength = 16) {
  const cipher = createCipheriv(`aes-${8 * key.length}-${mode}`, key, nonce, { authTagLength });
  cipher.setAAD(aad, { plaintextLength: data.length });
  // OpenSSL's CCM makes no tag for an empty array that has no address.
  const input = data.length ? data : Buffer.alloc(1).subarray(0, 0);
  return concat(cipher.update(input), cipher.final(), cipher.getAuthTag());
}

const plain = (mode) => (key, nonce, data) =>
  nodeCipher(`aes-${8 * key.length}-${mode}`, key, nonce, data);

function xaes(key, nonce, data, aad) {
  const half = (i) => noble.cmac(concat(Uint8Array.of(0, i, 0x58, 0), nonce.subarray(0, 12)), key);
  return nodeAead('gcm', concat(half(1), half(2)), nonce.subarray(12), data, aad);
}

const DEFAULTS = { keyLengths: [16, 24, 32], nonceLength: 16, accepts: () => true };
const AEAD = { nonceLength: 12, hasAad: true };

/** `make` is our cipher, `seal` the outside one, and `accepts` says which lengths the mode takes. */
export const MODES = [
  { name: 'gcm', ...AEAD, seal: (...rest) => nodeAead('gcm', ...rest) },
  { name: 'ccm', ...AEAD, seal: (...rest) => nodeAead('ccm', ...rest) },
  {
    name: 'gcmsiv',
    ...AEAD,
    seal: (key, nonce, data, aad) => noble.gcmsiv(key, nonce, aad).encrypt(data),
  },
  { name: 'xaes256gcm', ...AEAD, keyLengths: [32], nonceLength: 24, seal: xaes },
  {
    name: 'aessiv',
    ...AEAD,
    keyLengths: [32, 48, 64],
    make: (key, nonce, aad) => aes.aessiv(key, aad, nonce),
    seal: (key, nonce, data, aad) => noble.aessiv(key, aad, nonce).encrypt(data),
  },
  ...['ctr', 'cbc', 'cfb', 'ofb'].map((name) => ({ name, seal: plain(name) })),
  { name: 'cfb8', seal: plain('cfb8'), longest: 20_000 },
  { name: 'ecb', nonceLength: 0, seal: plain('ecb') },
  {
    name: 'xts',
    keyLengths: [32, 64],
    accepts: (length) => length >= 16,
    seal: (key, tweak, data) => nodeCipher(`aes-${4 * key.length}-xts`, key, tweak, data),
  },
  {
    name: 'aeskw',
    nonceLength: 0,
    accepts: (length) => length >= 16 && length % 8 === 0,
    longest: 20_000,
    seal: (key, _, data) => nodeCipher(`id-aes${8 * key.length}-wrap`, key, filled(8, 0xa6), data),
  },
  {
    name: 'aeskwp',
    nonceLength: 0,
    accepts: (length) => length > 0,
    longest: 20_000,
    seal: (key, _, data) =>
      nodeCipher(`id-aes${8 * key.length}-wrap-pad`, key, hex('a65959a6'), data),
  },
].map((mode) => {
  const factory = { ...aes }[mode.name];
  const make = (key, nonce, aad) => {
    if (mode.hasAad) return factory(key, nonce, aad);
    return mode.nonceLength === 0 ? factory(key) : factory(key, nonce);
  };
  return { ...DEFAULTS, longest: Infinity, factory, make, ...mode };
});
