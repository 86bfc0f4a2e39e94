// The answers of other implementations, and the judging of a host's report against them.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { FAMILIES } from '../../../../scripts/build/rust.js';
import { load } from '../../../oracles/index.js';
import { answers, asyncAnswers } from '../app/answers.cjs';

const { default: sodium } = await load('libsodium-wrappers-sumo');
await sodium.ready;
const noble = (subpath) => load(`@noble/ciphers/${subpath}.js`);

const finish = (cipher, data) => Buffer.concat([cipher.update(data), cipher.final()]);

const mode = (name) => (key, iv) => ({
  encrypt: (data) => finish(crypto.createCipheriv(`aes-256-${name}`, key, iv), data),
  decrypt: (data) => finish(crypto.createDecipheriv(`aes-256-${name}`, key, iv), data),
});

const ccm = (key, nonce, aad) => ({
  encrypt(data) {
    const cipher = crypto.createCipheriv('aes-192-ccm', key, nonce, { authTagLength: 16 });
    cipher.setAAD(aad, { plaintextLength: data.length });
    return Buffer.concat([finish(cipher, data), cipher.getAuthTag()]);
  },
  decrypt(data) {
    const cipher = crypto.createDecipheriv('aes-192-ccm', key, nonce, { authTagLength: 16 });
    cipher.setAuthTag(data.subarray(-16)).setAAD(aad, { plaintextLength: data.length - 16 });
    return finish(cipher, data.subarray(0, -16));
  },
});

const aegis = (name) => (key, nonce, aad) => ({
  encrypt: (data) => sodium[`crypto_aead_${name}_encrypt`](data, aad, null, nonce, key),
  decrypt: (data) => sodium[`crypto_aead_${name}_decrypt`](null, data, aad, nonce, key),
});

const hash = (algorithm) =>
  Object.assign((data) => crypto.createHash(algorithm).update(data).digest(), { algorithm });
const scrypt = (password, salt, { dkLen, ...cost }) =>
  crypto.scryptSync(password, salt, dkLen, cost);
const argon2 =
  (algorithm) =>
  (password, salt, { t, m, dkLen }) =>
    sodium.crypto_pwhash(dkLen, password, salt, t, m * 1024, algorithm);

const chacha = await noble('chacha');
const oracles = {
  openMany: (key, list, aad) =>
    list.map((it) => chacha.xchacha20poly1305(key, it.slice(0, 24), aad).decrypt(it.slice(24))),
  chacha: {
    ...chacha,
    xchacha20poly1305(...args) {
      const cipher = chacha.xchacha20poly1305(...args);
      return { ...cipher, encryptAsync: cipher.encrypt, decryptAsync: cipher.decrypt };
    },
  },
  utils: { bytesToBase64: (data) => Buffer.from(data).toString('base64') },
  salsa: await noble('salsa'),
  aes: { ...(await noble('aes')), ccm, cfb8: mode('cfb8'), ofb: mode('ofb'), xts: mode('xts') },
  ff1: await noble('ff1'),
  _poly1305: await noble('_poly1305'),
  _polyval: await noble('_polyval'),
  aegis: {
    // No JavaScript oracle has the parallel variants. For those, every host must agree with the
    // checkout's build, which other tests compare with libaegis and the published vectors.
    ...(await import('fleetcipher/aegis')),
    aegis128l: aegis('aegis128l'),
    aegis256: aegis('aegis256'),
  },
  hash: {
    ...Object.fromEntries(['sha1', 'sha256', 'sha384', 'sha512'].map((name) => [name, hash(name)])),
    blake2b: hash('blake2b512'),
    hmac: ({ algorithm }, key, data) => crypto.createHmac(algorithm, key).update(data).digest(),
    hashAsync: (digest, data) => digest(data),
  },
  kdf: {
    hkdf: ({ algorithm }, ...args) => new Uint8Array(crypto.hkdfSync(algorithm, ...args)),
    pbkdf2: ({ algorithm }, password, salt, { c, dkLen }) =>
      crypto.pbkdf2Sync(password, salt, c, dkLen, algorithm),
    scrypt,
    scryptAsync: scrypt,
    argon2i: argon2(sodium.crypto_pwhash_ALG_ARGON2I13),
    argon2id: argon2(sodium.crypto_pwhash_ALG_ARGON2ID13),
  },
};
const expected = { ...answers(oracles), ...(await asyncAnswers(oracles)) };

/**
 * @param {string} output what `report` in ../app/report.cjs gave
 * @param {'native' | 'wasm' | 'js'} engine
 * @param {{ isa?: string, skipped?: RegExp, hasRandom?: boolean, hasStreams?: boolean }} [host]
 */
export function assertReport(output, engine, host = {}) {
  const { isa, skipped, hasRandom = true, hasStreams = true } = host;
  const report = JSON.parse(output);
  assert.equal(report.error, undefined);
  assert.equal(report.engine.name, engine, `passed over: ${report.engine.skipped.join('; ')}`);
  assert.equal(report.wasmModules, engine === 'wasm' ? FAMILIES.length : 0, 'modules in use');
  if (isa) assert.equal(report.engine.isa, isa);
  if (skipped) assert.match(report.engine.skipped.join('; '), skipped);
  const wrong = Object.keys(expected).filter((name) => report.answers[name] !== expected[name]);
  assert.deepEqual(wrong, []);
  assert.equal(report.seal, hasRandom ? '00070e15' : 'ERR_ENGINE_UNAVAILABLE');
  assert.deepEqual(report.stored, ['Grüße, 世界 🔑', true]);
  assert.equal(report.streams, hasStreams || 'no streams');
}

/** @param {string} output what ../app/files.js printed */
export function assertFiles(output, { hasWorker = false, isWindows = false } = {}) {
  // On Linux an unfinished file has no name.
  const midway = `${isWindows ? '.fleetcipher-N.tmp,' : ''}plain,sealed`;
  const stopping = hasWorker ? [midway, 'plain,sealed'] : [];
  assert.deepEqual(output.trim().split(/\r?\n/), ['the text', 'plain,sealed', ...stopping]);
}
