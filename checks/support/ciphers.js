// Every keyed algorithm of the public API, in one shape. Importing this imports the library.

/**
 * @typedef {object} Cipher
 * @property {(data: Uint8Array) => Uint8Array} encrypt for a MAC, this gives the tag
 * @property {(data: Uint8Array) => Uint8Array} [decrypt]
 * @property {(data: Uint8Array) => Promise<Uint8Array>} [encryptAsync]
 * @property {(data: Uint8Array) => Promise<Uint8Array>} [decryptAsync]
 *
 * @typedef {object} Entry
 * @property {string} name
 * @property {number} keyLength
 * @property {number} nonceLength
 * @property {number} unit the data is a multiple of this
 * @property {boolean} isAuthenticated
 * @property {(key: Uint8Array, nonce: Uint8Array) => Cipher} create
 * @property {any} exported what the library exports under this name
 */

const AAD = new Uint8Array(21).fill(0xad);

/** @type {Record<string, (exported: any) => Entry['create']>} */
const SHAPES = {
  aead: (factory) => (key, nonce) => factory(key, nonce, AAD),
  box: (factory) => (key, nonce) => factory(key, nonce),
  wrap: (factory) => (key) => factory(key),
  mode: (factory) => (key, nonce) => (nonce.length > 0 ? factory(key, nonce) : factory(key)),
  stream: (xor) => (key, nonce) => ({
    encrypt: (data) => xor(key, nonce, data),
    decrypt: (data) => xor(key, nonce, data),
  }),
  mac: (mac) => (key) => ({ encrypt: (data) => mac(data, key) }),
};

/** Subpath, name, shape, key length, nonce length and unit. */
const TABLE = /** @type {const} */ ([
  ['chacha', 'chacha20poly1305', 'aead', 32, 12],
  ['chacha', 'xchacha20poly1305', 'aead', 32, 24],
  ['chacha', 'chacha20poly1305orig', 'aead', 32, 8],
  ['chacha', 'chacha20', 'stream', 32, 12],
  ['salsa', 'xsalsa20poly1305', 'box', 32, 24],
  ['salsa', 'xsalsa20', 'stream', 32, 24],
  ['_poly1305', 'poly1305', 'mac', 32, 0],
  ['aes', 'gcm', 'aead', 32, 12],
  ['aes', 'gcmsiv', 'aead', 32, 12],
  ['aes', 'xaes256gcm', 'aead', 32, 24],
  ['aes', 'ccm', 'aead', 16, 12],
  ['aes', 'aessiv', 'box', 64, 16],
  ['aes', 'aeskw', 'wrap', 32, 0, 8],
  ['aes', 'aeskwp', 'wrap', 24, 0],
  ['aes', 'ctr', 'mode', 32, 16],
  ['aes', 'cbc', 'mode', 32, 16],
  ['aes', 'ecb', 'mode', 16, 0],
  ['aes', 'cfb', 'mode', 24, 16],
  ['aes', 'cfb8', 'mode', 16, 16],
  ['aes', 'ofb', 'mode', 32, 16],
  ['aes', 'xts', 'mode', 64, 16],
  ['aes', 'cmac', 'mac', 32, 0],
  ['_polyval', 'ghash', 'mac', 16, 0],
  ['_polyval', 'polyval', 'mac', 16, 0],
  ['aegis', 'aegis128l', 'aead', 16, 16],
  ['aegis', 'aegis128x2', 'aead', 16, 16],
  ['aegis', 'aegis128x4', 'aead', 16, 16],
  ['aegis', 'aegis256', 'aead', 32, 32],
  ['aegis', 'aegis256x2', 'aead', 32, 32],
  ['aegis', 'aegis256x4', 'aead', 32, 32],
]);

/** @param {string} subpath @returns {Promise<any>} */
export const library = (subpath) => import(`fleetcipher/${subpath}`);

/** @type {Entry[]} */
export const CIPHERS = [];

for (const [subpath, name, shape, keyLength, nonceLength, unit = 1] of TABLE) {
  const exported = (await library(subpath))[name];
  const isAuthenticated = ['aead', 'box', 'wrap'].includes(shape);
  const create = SHAPES[shape](exported);
  CIPHERS.push({ name, keyLength, nonceLength, unit, isAuthenticated, create, exported });
}

const { blake2b, hmac, sha256, sha512 } = await library('hash');
/** @type {[name: string, exported: any, mac: (key: Uint8Array, data: Uint8Array) => Uint8Array][]} */
const KEYED_HASHES = [
  ['hmac-sha256', hmac, (key, data) => hmac(sha256, key, data)],
  ['hmac-sha512', hmac, (key, data) => hmac(sha512, key, data)],
  ['blake2b', blake2b, (key, data) => blake2b(data, { key, dkLen: 32 })],
];
for (const [name, exported, mac] of KEYED_HASHES) {
  CIPHERS.push({
    name,
    keyLength: 32,
    nonceLength: 0,
    unit: 1,
    isAuthenticated: false,
    create: (key) => ({ encrypt: (data) => mac(key, data) }),
    exported,
  });
}
