// Input of any size for each parser and each object that takes pieces, in the shapes that would
// show a rescan or a growing buffer: one endless line, only white space, and pieces of one byte.

import { createCipheriv, pbkdf2Sync } from 'node:crypto';
import { library } from '../support/ciphers.js';
import { MIB } from './meters.js';
import { pieces } from './pattern.js';

/**
 * @typedef {object} Shape
 * @property {(size: number) => Promise<Job> | Job} prepare makes the input, with no second copy
 * @property {number} [share] of the part's size, where a byte is dear or the format has a limit
 * @property {number} [keeps] the memory that it may take for each byte, if that is not flat
 *
 * @typedef {() => Promise<boolean> | boolean} Job tells whether the result was right
 */

const [age, { cbc, gcm }, { aegis128x4 }, incremental, { keyring }, secretstream, stream] =
  await Promise.all(
    ['age', 'aes', 'aegis', 'incremental', 'keyring', 'secretstream', 'stream'].map(library),
  );
const adapter = await library('compat/node-crypto');
const { saltedDecryptor } = await library('compat/openssl-enc');

export const key = Buffer.alloc(32, 7);
const iv = key.subarray(16);
const BYTEWISE = 1 / 1000;

/** @param {Uint8Array} bytes @param {number} length */
export function* cut(bytes, length) {
  for (let at = 0; at < bytes.length; at += length) yield bytes.subarray(at, at + length);
}

/** @param {Iterable<Uint8Array> | AsyncIterable<Uint8Array>} parts @param {number} size about */
async function joined(parts, size) {
  // Pages that are never written take no memory.
  const all = Buffer.alloc(2 * size + MIB);
  let at = 0;
  for await (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all.subarray(0, at);
}

/** @param {Iterable<Uint8Array>} parts @param {TransformStream} transform */
export const piped = (parts, transform) =>
  /** @type {any} */ (ReadableStream).from(parts).pipeThrough(transform);

/** @param {number} size */
function* plaintext(size) {
  for (const { bytes } of pieces(size)) yield* cut(bytes, 3 * 2 ** 14);
}

/** The length of all that `object` gives. @param {any} object @param {Iterable<any>} parts */
function drained(object, parts) {
  let length = 0;
  for (const part of parts) length += object.update(part).length;
  const last = object.final();
  return length + (last.ciphertext ?? last).length;
}

/** @param {string} code @param {() => unknown} call */
export async function failsWith(code, call) {
  try {
    await call();
    return false;
  } catch (error) {
    return /** @type {any} */ (error).code === code;
  }
}

/** @param {Iterable<Uint8Array>} parts @returns {Promise<number>} the plaintext's length */
export async function openArmor(parts, lenient = true) {
  let length = 0;
  for await (const part of piped(parts, age.ageDecryptStream(key, { lenient }))) {
    length += part.length;
  }
  return length;
}

/** @param {number} size */
async function* armorOnOneLine(size) {
  const encrypting = age.ageEncryptStream(key, { workFactor: 1, armor: true });
  for await (const text of piped(plaintext(size), encrypting)) {
    yield Buffer.from(Buffer.from(text).toString('latin1').replaceAll('\n', ''));
  }
}

/** Armor of `key`. @type {Buffer} */
export const shortArmor = Buffer.from(
  await age.ageEncrypt(key, key, { workFactor: 1, armor: true }),
);

/** @param {number} pieceLength @returns {Shape['prepare']} */
const armorLine = (pieceLength) => async (size) => {
  const text = await joined(armorOnOneLine(size), size);
  return async () => (await openArmor(cut(text, pieceLength))) === size;
};

/** @param {string} filler @returns {Shape['prepare']} */
const armorGap = (filler) => (size) => {
  const gap = Buffer.alloc(size - (size % Buffer.byteLength(filler)), filler);
  const parts = [shortArmor.subarray(0, 80), gap, shortArmor.subarray(80)];
  return async () => (await openArmor(parts)) === key.length;
};

const SALTED = { cipher: 'aes-256-ctr', iterations: 1 };

/** What `openssl enc -a -A` writes. @param {number} size */
function* saltedBase64(size) {
  const salt = key.subarray(0, 8);
  const derived = pbkdf2Sync(key, salt, 1, 48, 'sha256');
  const cipher = createCipheriv(SALTED.cipher, derived.subarray(0, 32), derived.subarray(32));
  yield Buffer.from(Buffer.concat([Buffer.from('Salted__'), salt]).toString('base64', 0, 15));
  let held = salt.subarray(7);
  for (const part of plaintext(size)) {
    const bytes = Buffer.concat([held, cipher.update(part)]);
    const end = bytes.length - (bytes.length % 3);
    yield Buffer.from(bytes.toString('base64', 0, end));
    held = bytes.subarray(end);
  }
  yield Buffer.from(held.toString('base64'));
}

/** @param {number} pieceLength @returns {Shape['prepare']} */
const saltedLine = (pieceLength) => async (size) => {
  const text = await joined(saltedBase64(size), size);
  return () => drained(saltedDecryptor(key, SALTED), cut(text, pieceLength)) === size;
};

/** @param {number} pieceLength @returns {Shape['prepare']} */
const cobblestone = (pieceLength) => async (size) => {
  const file = await joined(piped(plaintext(size), stream.encryptStream(key)), size);
  return () => drained(stream.createDecryptor(key), cut(file, pieceLength)) === size;
};

/** @param {() => any} create @param {number} pieceLength @returns {Shape['prepare']} */
const encrypting = (create, pieceLength) => (size) => {
  const data = Buffer.alloc(size - (size % 16), 1);
  return () => drained(create(), cut(data, pieceLength)) === data.length;
};

/** A flat string. @param {number} size @param {string} filler */
const text = (size, filler) => Buffer.alloc(size, filler).toString('latin1');

const ring = keyring({ 1: key });
const UNPADDED = { disablePadding: true };

/** @type {Record<string, Shape>} */
export const SHAPES = {
  'lenient armor on one line': { prepare: armorLine(Number.MAX_SAFE_INTEGER) },
  'lenient armor in bytes': { prepare: armorLine(1), share: BYTEWISE / 4 },
  'lenient armor around white space': { prepare: armorGap(' \r\n\xa0') },
  'lenient armor around escapes': { prepare: armorGap('&#32;=\\n<&'), share: 1 / 8 },

  '"Salted__" on one line': { prepare: saltedLine(2 ** 16 + 1) },
  '"Salted__" in bytes': { prepare: saltedLine(1), share: BYTEWISE },
  '"Salted__" of only white space': {
    prepare(size) {
      const spaces = [Buffer.alloc(size, '  \n')];
      return () => failsWith('ERR_TRUNCATED', () => drained(saltedDecryptor(key), spaces));
    },
  },

  'createDecryptor in uneven pieces': { prepare: cobblestone(2 ** 16 + 1) },
  'createDecryptor in bytes': { prepare: cobblestone(1), share: BYTEWISE },

  'incremental gcm in uneven pieces': {
    prepare: encrypting(() => incremental.encryptor(gcm, key, iv), 2 ** 16 + 1),
  },
  'incremental aegis128x4 in bytes': {
    prepare: encrypting(() => incremental.encryptor(aegis128x4, iv, iv), 1),
    share: BYTEWISE / 4,
  },
  'incremental cbc in bytes': {
    prepare: encrypting(() => incremental.encryptor(cbc, key, iv, UNPADDED), 1),
    share: BYTEWISE,
  },

  'createCipheriv in bytes': {
    prepare: encrypting(() => adapter.createCipheriv('aes-256-gcm', key, iv), 1),
    share: BYTEWISE,
  },
  'setAAD in bytes': {
    share: BYTEWISE,
    // Each piece waits for the first data, as an array of its own.
    keeps: 400,
    prepare: (size) => () => {
      const cipher = adapter.createCipheriv('aes-256-gcm', key, iv);
      for (let i = 0; i < size; i++) cipher.setAAD('a');
      return drained(cipher, [key]) === key.length;
    },
  },
  'createHash of base64 that is only white space': {
    share: 1 / 4,
    keeps: 2,
    prepare(size) {
      const spaces = text(size, ' \n');
      const empty = adapter.hash('sha256', '');
      return () => adapter.createHash('sha256').update(spaces, 'base64').digest('hex') === empty;
    },
  },

  'a secretstream of bytes': {
    share: BYTEWISE / 4,
    prepare: (size) => () => {
      const push = secretstream.createPush(key);
      const pull = secretstream.createPull(key, push.header);
      let length = 0;
      while (length < size) length += pull.pull(push.push(iv.subarray(15))).data.length;
      return length === size;
    },
  },
  'a forged secretstream chunk': {
    keeps: 1,
    prepare(size) {
      const [pull, chunk] = [secretstream.createPull(key, key.subarray(8)), Buffer.alloc(size, 1)];
      return () => failsWith('ERR_AUTHENTICATION', () => pull.pull(chunk));
    },
  },

  'a token, made and opened': {
    share: 1 / 4,
    keeps: 8,
    prepare(size) {
      const content = text(size, 'a');
      return () => ring.openText(ring.sealText(content)) === content;
    },
  },
  ...Object.fromEntries(
    Object.entries({ 'only white space': ' ', 'only padding': '=', 'digits and then %': 'A' }).map(
      ([name, filler]) => [`a token of ${name}`, { share: 1 / 4, keeps: 4, prepare: junk(filler) }],
    ),
  ),
  'a ring of many keys as text': {
    share: BYTEWISE / 10,
    keeps: 2000,
    prepare(size) {
      const ids = Array.from({ length: size }, (_, id) => id);
      const keys = Object.fromEntries(ids.map((id) => [id, key.toString('hex')]));
      const token = ring.sealText('a');
      return () => keyring(keys, { current: 0, unprefixed: ids }).openText(token) === 'a';
    },
  },
};

/** @param {string} filler @returns {Shape['prepare']} */
function junk(filler) {
  return (size) => {
    const token = Buffer.alloc(size, filler)
      .fill('%', size - 1)
      .toString('latin1');
    return () => failsWith('ERR_FORMAT', () => ring.openText(token));
  };
}
