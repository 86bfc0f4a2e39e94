// What is timed. The fixed key and message are nearly all zeros, the likeliest values to be quick.

import { randomBytes } from 'node:crypto';
import { CIPHERS, library } from '../support/ciphers.js';

/** @typedef {import('./measure.js').Experiment} Experiment */

/** Past one batch of most kernels, and not a whole number of blocks. */
const DATA_BYTES = 264;

/** @param {import('../support/ciphers.js').Entry} entry @returns {Experiment} */
function encrypting({ name, keyLength, nonceLength, create }) {
  const fixed = new Uint8Array(keyLength + DATA_BYTES);
  // XTS refuses a key whose halves are equal.
  if (name === 'xts') fixed[0] = 1;
  const nonce = new Uint8Array(nonceLength);
  return {
    name,
    fixed,
    prepare(secret) {
      const [key, data] = [secret.subarray(0, keyLength), secret.subarray(keyLength)];
      return () => create(key, nonce).encrypt(data);
    },
  };
}

const { aegis128l } = await library('aegis');
const { cbc, ecb } = await library('aes');
const zeros = new Uint8Array(16);

/** The inverse cipher, which is other code. @type {Experiment} */
const decrypting = {
  name: 'ecb, decrypting',
  fixed: new Uint8Array(32 + 256),
  prepare(secret) {
    const [key, data] = [secret.subarray(0, 32), secret.subarray(32)];
    return () => ecb(key, { disablePadding: true }).decrypt(data);
  },
};

/** What CBC decrypts a block of zeros to, but for the IV. @type {Uint8Array} */
const unchained = ecb(zeros, { disablePadding: true }).decrypt(zeros);

/** Padding that is nearly right, against random bad padding. Every call throws. @type {Experiment} */
const unpadding = {
  name: 'cbc, bad padding',
  // Under this IV the block decrypts to padding that is wrong only in its first byte.
  fixed: unchained.map((byte, i) => byte ^ (i > 0 ? 16 : 0)),
  constrain(iv) {
    // An even last byte after an odd one is never padding.
    iv[14] = unchained[14] ^ (iv[14] | 1);
    iv[15] = unchained[15] ^ (iv[15] & ~1);
  },
  prepare: (iv) => () => {
    try {
      return cbc(zeros, iv).decrypt(zeros);
    } catch (error) {
      return error;
    }
  },
};

/** Every algorithm shares the comparison of tags. This call throws nothing, which would be noisy. */
const verifying = {
  name: 'tag wrong in its last byte',
  fixed: aegis128l.mac(zeros, zeros, zeros, { tagLength: 32 }),
  prepare: (/** @type {Uint8Array} */ tag) => () =>
    aegis128l.verifyMac(zeros, tag, zeros, zeros, { tagLength: 32 }),
};
const rightTag = verifying.fixed.slice();
verifying.fixed[31] ^= 1;

const utils = await library('utils');

/** A key is converted in JavaScript, which no trace covers. @type {Experiment[]} */
const converting = [
  ['hex', utils.bytesToHex, utils.hexToBytes],
  ['base64', utils.bytesToBase64, utils.base64ToBytes],
].map(([name, encode, decode]) => ({
  name: `${name}, both ways`,
  fixed: new Uint8Array(32),
  prepare: (secret) => () => decode(encode(secret)),
}));

/** @type {Experiment[]} */
export const EXPERIMENTS = [
  ...CIPHERS.map(encrypting),
  ...converting,
  decrypting,
  unpadding,
  verifying,
];

/**
 * Two fixed random secrets. Where time follows the values that pass through the processor, neither
 * class averages that away.
 *
 * @param {Experiment} experiment @returns {Experiment}
 */
export function asPair(experiment) {
  const [fixed, other] = [0, 1].map(() => randomBytes(experiment.fixed.length));
  experiment.constrain?.(fixed);
  return { ...experiment, name: `${experiment.name}, a pair`, fixed, other };
}

/**
 * Both classes hold the same secret, so any difference is made by the measuring.
 *
 * @param {Experiment} experiment @returns {Experiment}
 */
export function withSameData(experiment) {
  const name = `control: ${experiment.name}, with the same data in both classes`;
  return { ...experiment, name, other: experiment.fixed };
}

/** The same call, with the same noise, after a comparison that exits early. @type {Experiment} */
export const CONTROL = {
  name: 'control: a tag comparison that exits early',
  fixed: verifying.fixed,
  prepare(tag) {
    const verify = verifying.prepare(tag);
    return () => {
      let matching = 0;
      while (matching < tag.length && tag[matching] === rightTag[matching]) matching++;
      return verify() || matching;
    };
  },
};
