// Runs the wasm engine with different keys and data, and requires the same branches and addresses.
//
//   node checks/trace.js

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { conclude, report } from './support/report.js';
import { assemble, instrument } from './trace/instrument.js';

/** Up to more than the engine's window, with and without a partial block. */
const LENGTHS = [16, 61, 264, 2063, 70001];
const RANDOM_SECRETS = 6;

/** Functions of a secret byte that must each be caught. */
const CONTROLS = {
  'a table lookup': '(drop (i32.load8_u (local.get 0)))',
  'a store to a secret address': '(v128.store (local.get 0) (v128.const i64x2 0 0))',
  'a branch': '(if (local.get 0) (then nop))',
};

/** The trace of each instance so far. @type {WebAssembly.Global[]} */
const traces = [];

// The library's own modules are rewritten as it compiles them.
const { Module, Instance } = WebAssembly;
WebAssembly.Module = new Proxy(Module, {
  construct: (_, [binary]) => new Module(instrument(binary)),
});
WebAssembly.Instance = new Proxy(Instance, {
  construct(_, [module]) {
    const instance = new Instance(module);
    traces.push(/** @type {WebAssembly.Global} */ (instance.exports.trace));
    return instance;
  },
});

/** @param {() => void} work */
function traceOf(work) {
  for (const trace of traces) trace.value = 0n;
  work();
  const values = traces.map((trace) => trace.value).filter((value) => value !== 0n);
  if (values.length === 0) throw new Error('no WebAssembly ran');
  return values.join();
}

/** @param {number} length @param {(secret: Uint8Array) => void} work */
function isUniform(length, work) {
  const secrets = [new Uint8Array(length), new Uint8Array(length).fill(0xff)];
  // XTS refuses a key whose halves are equal.
  if (length > 1) for (const secret of secrets) secret[0] ^= 1;
  for (let seed = 0; seed < RANDOM_SECRETS; seed++) {
    secrets.push(createHash('shake128', { outputLength: length }).update(`${seed}`).digest());
  }
  // The first call of a kind may make an instance, or grow its memory.
  work(secrets[0]);
  return new Set(secrets.map((secret) => traceOf(() => work(secret)))).size === 1;
}

/**
 * Encrypts, decrypts, and has a forgery refused.
 *
 * @param {import('./support/ciphers.js').Entry} entry @param {Uint8Array} secret a key, then data
 */
function exercise({ name, keyLength, nonceLength, isAuthenticated, create }, secret) {
  const cipher = create(secret.subarray(0, keyLength), new Uint8Array(nonceLength));
  const sealed = cipher.encrypt(secret.subarray(keyLength));
  cipher.decrypt?.(sealed);
  if (!isAuthenticated) return;
  sealed[secret[1] % sealed.length] ^= 1;
  try {
    cipher.decrypt?.(sealed);
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code === 'ERR_AUTHENTICATION') return;
    throw error;
  }
  throw new Error(`${name} accepted a forgery`);
}

process.env.FLEETCIPHER_ENGINE = 'wasm';
const { CIPHERS, library } = await import('./support/ciphers.js');

for (const entry of CIPHERS) {
  const differing = LENGTHS.map((length) => length - (length % entry.unit)).filter(
    (length) => !isUniform(entry.keyLength + length, (secret) => exercise(entry, secret)),
  );
  const fault = differing.length > 0 ? `: traces differ at ${differing.join(', ')} bytes` : '';
  report(differing.length === 0, `wasm trace, ${entry.name}${fault}`);
}

// The nonces are random, so the trace must not depend on them either.
const { openMany, sealMany } = await import('fleetcipher');
const LANE_LENGTHS = [0, 1, 16, 61, 64, 264, 1024];
/** @param {Uint8Array} secret a key, then the data and the AAD of each message */
function exerciseLanes(secret) {
  const key = secret.subarray(0, 32);
  const messages = LANE_LENGTHS.map((length) => secret.subarray(32, 32 + length));
  const aads = messages.toReversed();
  const sealed = sealMany(key, messages, aads);
  openMany(key, sealed, aads);
  // Which message is forged is public. Where it differs is not.
  sealed[3][secret[1] % sealed[3].length] ^= 1;
  assert.throws(() => openMany(key, sealed, aads), { code: 'ERR_AUTHENTICATION', index: 3 });
}
report(isUniform(32 + 1024, exerciseLanes), 'wasm trace, sealMany and openMany');

// Shorter text is converted in JavaScript.
const utils = await library('utils');
for (const [name, encode, decode] of [
  ['hex', utils.bytesToHex, utils.hexToBytes],
  ['base64', utils.bytesToBase64, utils.base64ToBytes],
]) {
  const isRight = [264, 2063, 70001].every((n) => isUniform(n, (secret) => decode(encode(secret))));
  report(isRight, `wasm trace, ${name}`);
}

// The other password KDFs read at secret addresses by design, which makes one of them a control.
const [kdf, { sha512 }] = await Promise.all(['kdf', 'hash'].map(library));
/** @type {[name: string, isConstantTime: boolean, derive: (password: Uint8Array) => void][]} */
const derivations = [
  ['pbkdf2', true, (password) => kdf.pbkdf2(sha512, password, 'salt', { c: 3, dkLen: 70 })],
  ['argon2i', true, (password) => kdf.argon2i(password, 'saltsalt', { t: 2, m: 32, p: 2 })],
  ['control: argon2d is found', false, (password) => kdf.argon2d(password, 'saltsalt', { m: 32 })],
];
for (const [name, isConstantTime, derive] of derivations) {
  const isRight = [20, 200].every((length) => isUniform(length, derive) === isConstantTime);
  report(isRight, `wasm trace, ${name}`);
}

for (const [name, body] of Object.entries(CONTROLS)) {
  const binary = assemble(`(module (memory 1) (func (export "run") (param i32) ${body}))`);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary));
  const run = /** @type {(byte: number) => void} */ (exports.run);
  report(!isUniform(1, (secret) => run(secret[0])), `wasm trace, control: ${name} is found`);
}
conclude();
